//! What turns the table of builtin functions into an enum, its facts and the builder's methods.

macro_rules! builder_method {
    ($doc:expr, $variant:ident $method:ident ($($param:ident: $_:ident),*) -> $result:ident) => {
        #[doc = $doc]
        #[track_caller]
        pub fn $method(&self, $($param: impl Into<Operand>),*) -> builder_method!(@type $result) {
            builder_method!(@call $result, self, $variant, [$($param.into()),*] as [Operand; _])
        }
    };
    ($doc:expr, $variant:ident $method:ident [$($param:ident: $_:ident),*] -> $result:ident) => {
        #[doc = $doc]
        #[doc = concat!("\n\nThe arguments are those that apply of:", $(" `", stringify!($param), "`",)* ".")]
        #[track_caller]
        pub fn $method(
            &self,
            args: impl IntoIterator<Item = impl Into<Operand>>,
        ) -> builder_method!(@type $result) {
            builder_method!(@call $result, self, $variant, args)
        }
    };
    (@type Void) => { () };
    (@type $other:ident) => { Value };
    (@call Void, $b:ident, $variant:ident, $args:expr) => {{
        $b.builtin(BuiltinFn::$variant, $args);
    }};
    (@call $other:ident, $b:ident, $variant:ident, $args:expr) => {
        $b.operand($b.builtin(BuiltinFn::$variant, $args))
    };
}

macro_rules! parameters {
    (($($param:ident: $pattern:ident),*)) => { &[$((stringify!($param), $pattern)),*] };
    ([$($all:tt)*]) => { parameters!(($($all)*)) };
}

macro_rules! builtin_functions {
    ($($family:ident, $dialect:ident, $usage:ident, $convergence:ident {$(
        $variant:ident $name:literal $method:ident $params:tt
        -> $result:ident, $class:ident, $effects:ident, $stages:ident;
    )*})*) => {
        keywords! {
            /// A builtin function. It has the meaning and the order of arguments that WGSL, or
            /// wgpu's extension of it, gives it. The others come from GLSL and SPIR-V, and
            /// `docs/ir.md` describes them.
            BuiltinFn { $($($variant = $name,)*)* }
        }

        impl BuiltinFn {
            /// How a call limits its own moving and removal.
            #[inline]
            pub const fn effects(self) -> Effects {
                match self {
                    $($(Self::$variant => Effects::$effects,)*)*
                }
            }

            #[doc(hidden)]
            pub const fn signature(self) -> &'static Signature {
                match self {$($(
                    Self::$variant => &Signature {
                        params: parameters!($params),
                        result: $result,
                        class: $class,
                        stage: $stages,
                    },
                )*)*}
            }

            #[inline]
            pub(super) const fn columns(self) -> Columns {
                match self {$(
                    $(Self::$variant)|* => Columns {
                        family: Family::$family,
                        dialect: Dialect::$dialect,
                        usage: Usage::$usage,
                        convergence: Convergence::$convergence,
                    },
                )*}
            }
        }

        /// # Builtin functions
        impl Builder<'_> {$($(
            builder_method!(concat!("Calls `", $name, "`."), $variant $method $params -> $result);
        )*)*}
    };
}
