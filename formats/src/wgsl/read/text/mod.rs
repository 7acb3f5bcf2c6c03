//! From characters to tokens.

mod lexer;
mod numbers;
mod tokens;
mod words;

pub use lexer::lex;
pub use numbers::{Number, largest};
pub use tokens::{Kind, Name, Names, Span, Token};
pub use words::is_reserved;
