//! The value of an option, as pipeline text gives it.

use std::fmt;

/// The value of an option before it has a type. It displays as pipeline text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// A number, a name or a quoted string.
    Word(String),
    /// `[a, b]`.
    List(Vec<Setting>),
    /// `{key=value, key=value}`.
    Map(Vec<(Setting, Setting)>),
}

impl Setting {
    /// Whether a word with this character can do without quotes.
    pub(crate) fn is_bare(c: char) -> bool {
        c.is_alphanumeric() || "_-+.:/".contains(c)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) if !word.is_empty() && word.chars().all(Self::is_bare) => {
                f.write_str(word)
            }
            Self::Word(text) => {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
                write!(f, "\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
            }
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Map(pairs) => {
                let pairs: Vec<_> =
                    pairs.iter().map(|(key, value)| format!("{key}={value}")).collect();
                write!(f, "{{{}}}", pairs.join(", "))
            }
        }
    }
}
