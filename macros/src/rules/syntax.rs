//! A rule as it was written. It displays with regular spacing, for counters and messages.

use std::fmt::{self, Display};

use proc_macro2::{Ident, Span, TokenStream};

pub struct Rule {
    pub start: Span,
    /// In the order in which they first appear in the pattern.
    pub names: Vec<Name>,
    pub pattern: Term,
    pub result: Term,
    /// The closure after `if`.
    pub condition: Option<TokenStream>,
}

pub struct Name {
    pub ident: Ident,
    pub constraints: Vec<Word>,
}

/// The name of a function, a type or a constraint, with any `<...>`.
pub struct Word {
    pub text: String,
    pub span: Span,
}

pub enum Term {
    /// With its position in [`Rule::names`].
    Name(Ident, usize),
    Number(Number),
    Parenthesized(Box<Term>),
    Once(Box<Term>),
    Splat(Box<Term>),
    Prefix(&'static Symbol, Box<Term>),
    Infix(&'static Symbol, Box<[Term; 2]>),
    Call(Word, Vec<Term>),
    Swizzle(Box<Term>, Ident, Vec<u8>),
    Index(Box<[Term; 2]>),
}

pub struct Number {
    pub text: String,
    pub value: NumberValue,
    /// The variant of `Scalar` that its suffix names.
    pub scalar: Option<&'static str>,
}

pub enum NumberValue {
    Bool(bool),
    Int(i128),
    Float(f64),
}

pub struct Symbol {
    pub text: &'static str,
    /// The variant of `Operator` for a prefix, and of `BinaryOp` for an infix.
    pub variant: &'static str,
    /// Higher binds tighter.
    pub precedence: u8,
}

const fn symbol(text: &'static str, variant: &'static str, precedence: u8) -> Symbol {
    Symbol { text, variant, precedence }
}

pub const PREFIXES: &[Symbol] =
    &[symbol("-", "Negate", 10), symbol("!", "Not", 10), symbol("~", "Complement", 10)];

/// The longer come first. Where WGSL demands parentheses, the order is Rust's.
pub const INFIXES: &[Symbol] = &[
    symbol("||", "BitOr", 1),
    symbol("&&", "BitAnd", 2),
    symbol("==", "Eq", 3),
    symbol("!=", "Ne", 3),
    symbol("<=", "Le", 3),
    symbol(">=", "Ge", 3),
    symbol("<<", "Shl", 7),
    symbol(">>", "Shr", 7),
    symbol("<", "Lt", 3),
    symbol(">", "Gt", 3),
    symbol("|", "BitOr", 4),
    symbol("^", "BitXor", 5),
    symbol("&", "BitAnd", 6),
    symbol("+", "Add", 8),
    symbol("-", "Sub", 8),
    symbol("*", "Mul", 9),
    symbol("/", "Div", 9),
    symbol("%", "Rem", 9),
];

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(ident, _) => write!(f, "{ident}"),
            Self::Number(number) => f.write_str(&number.text),
            Self::Parenthesized(inner) => write!(f, "({inner})"),
            Self::Once(inner) => write!(f, "once({inner})"),
            Self::Splat(inner) => write!(f, "splat({inner})"),
            Self::Prefix(symbol, inner) => write!(f, "{}{inner}", symbol.text),
            Self::Infix(symbol, sides) => write!(f, "{} {} {}", sides[0], symbol.text, sides[1]),
            Self::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Self::to_string).collect();
                write!(f, "{}({})", function.text, arguments.join(", "))
            }
            Self::Swizzle(vector, letters, _) => write!(f, "{vector}.{letters}"),
            Self::Index(parts) => write!(f, "{}[{}]", parts[0], parts[1]),
        }
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} => {}", self.pattern, self.result)?;
        let mut lead = " where";
        for name in self.names.iter().filter(|name| !name.constraints.is_empty()) {
            let words: Vec<_> = name.constraints.iter().map(|word| word.text.as_str()).collect();
            write!(f, "{lead} {}: {}", name.ident, words.join(" + "))?;
            lead = ",";
        }
        f.write_str(if self.condition.is_some() { " if ..." } else { "" })
    }
}
