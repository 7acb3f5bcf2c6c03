//! Enums whose variants each have one spelling, shared by the printer, the parser and options.

/// Defines an enum with `ALL`, `name`, `from_name`, `Display` and `OptionValue`.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$more:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {$(
            #[doc = concat!("`", $text, "`.")]
            $(#[$more])*
            $variant,
        )*}

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The spelling in the text form.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant with this spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        #[diagnostic::do_not_recommend]
        impl $crate::pass::OptionValue for $name {
            fn describe() -> String {
                [$($text),*].join(" | ")
            }

            fn from_setting(setting: &$crate::pass::Setting) -> Result<Self, String> {
                $crate::pass::choose(setting, &[$($text),*]).map(|index| Self::ALL[index])
            }

            fn to_setting(&self) -> $crate::pass::Setting {
                $crate::pass::Setting::Word(self.name().into())
            }
        }
    };
}

pub(crate) use keywords;
