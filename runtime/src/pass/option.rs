//! The types that an option can have.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;

use super::Setting;
use crate::diagnostic::did_you_mean;

/// A type that an option of a pass can have. Derive it for an enum without fields.
///
/// ```
/// # extern crate shaderpass_runtime as shaderpass;
/// use shaderpass::pass::{OptionValue, Setting};
///
/// #[derive(Clone, Debug, PartialEq, OptionValue)]
/// enum Rounding {
///     TowardZero,
///     Nearest,
/// }
///
/// assert_eq!(Rounding::describe(), "toward_zero | nearest");
/// assert_eq!(Rounding::from_setting(&Setting::Word("toward-zero".into())), Ok(Rounding::TowardZero));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an option of a pass",
    label = "a pass's parameters by value are options",
    note = "use a bool, a number, a `String`, a `PathBuf`, a `Vec`, a set or a map, or put `#[derive(Clone, OptionValue)]` on an enum"
)]
pub trait OptionValue: Clone + Send + Sync + 'static {
    /// The values that it takes, in words, for `explain`.
    fn describe() -> String;

    /// Reads a value from pipeline text. The error says what was expected.
    fn from_setting(setting: &Setting) -> Result<Self, String>;

    /// The text that reads back as this value.
    fn to_setting(&self) -> Setting;

    /// `clone`, by this trait alone, so that an unsupported type gives one message.
    #[doc(hidden)]
    fn __clone(&self) -> Self {
        self.clone()
    }
}

fn expected<T: OptionValue>(setting: &Setting) -> String {
    format!("expected {}, but found `{setting}`", T::describe())
}

/// The position of a word among the names of an enum's variants.
pub fn choose(setting: &Setting, names: &[&str]) -> Result<usize, String> {
    let word = setting.to_string().replace('-', "_");
    names.iter().position(|name| *name == word).ok_or_else(|| {
        let hint = did_you_mean(&word, names.iter().copied());
        format!("expected one of {}, but found `{setting}`{hint}", names.join(", "))
    })
}

macro_rules! words {
    ($($ty:ty => $description:expr,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl OptionValue for $ty {
            fn describe() -> String {
                $description.into()
            }

            fn from_setting(setting: &Setting) -> Result<Self, String> {
                let word = if let Setting::Word(word) = setting { word.parse().ok() } else { None };
                word.ok_or_else(|| expected::<Self>(setting))
            }

            fn to_setting(&self) -> Setting {
                Setting::Word(self.to_string())
            }
        }
    )*};
}

words! {
    bool => "true | false", String => "string", f32 => "f32", f64 => "f64",
    u8 => "u8", u16 => "u16", u32 => "u32", u64 => "u64", usize => "usize",
    i8 => "i8", i16 => "i16", i32 => "i32", i64 => "i64", isize => "isize",
    crate::ir::Binding => "group:binding",
}

#[diagnostic::do_not_recommend]
impl OptionValue for PathBuf {
    fn describe() -> String {
        "path".into()
    }

    fn from_setting(setting: &Setting) -> Result<Self, String> {
        match setting {
            Setting::Word(word) => Ok(word.into()),
            _ => Err(expected::<Self>(setting)),
        }
    }

    fn to_setting(&self) -> Setting {
        Setting::Word(self.display().to_string())
    }
}

/// The order of a hash table is not its own, and printed text must be the same on every run.
fn in_order<T>(mut items: Vec<T>, is_ordered: bool, text: impl Fn(&T) -> String) -> Vec<T> {
    if !is_ordered {
        items.sort_by_cached_key(text);
    }
    items
}

macro_rules! lists {
    ($([$($generics:tt)*] $ty:ty, $is_ordered:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> OptionValue for $ty {
            fn describe() -> String {
                format!("[{}, ...]", T::describe())
            }

            fn from_setting(setting: &Setting) -> Result<Self, String> {
                let Setting::List(items) = setting else { return Err(expected::<Self>(setting)) };
                items.iter().map(T::from_setting).collect()
            }

            fn to_setting(&self) -> Setting {
                Setting::List(in_order(self.iter().map(T::to_setting).collect(), $is_ordered, Setting::to_string))
            }
        }
    )*};
}

lists! {
    [T: OptionValue] Vec<T>, true;
    [T: OptionValue + Ord] BTreeSet<T>, true;
    [T: OptionValue + Eq + Hash, S: BuildHasher + Default + Clone + Send + Sync + 'static] HashSet<T, S>, false;
}

macro_rules! maps {
    ($([$($generics:tt)*] $ty:ty, $is_ordered:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<V: OptionValue, $($generics)*> OptionValue for $ty {
            fn describe() -> String {
                format!("{{{}={}, ...}}", K::describe(), V::describe())
            }

            fn from_setting(setting: &Setting) -> Result<Self, String> {
                let Setting::Map(pairs) = setting else { return Err(expected::<Self>(setting)) };
                let mut map = Self::default();
                for (key, value) in pairs {
                    if map.insert(K::from_setting(key)?, V::from_setting(value)?).is_some() {
                        return Err(format!("the key `{key}` is given twice"));
                    }
                }
                Ok(map)
            }

            fn to_setting(&self) -> Setting {
                let pairs = self.iter().map(|(key, value)| (key.to_setting(), value.to_setting()));
                Setting::Map(in_order(pairs.collect(), $is_ordered, |(key, _)| key.to_string()))
            }
        }
    )*};
}

maps! {
    [K: OptionValue + Ord] BTreeMap<K, V>, true;
    [K: OptionValue + Eq + Hash, S: BuildHasher + Default + Clone + Send + Sync + 'static] HashMap<K, V, S>, false;
}
