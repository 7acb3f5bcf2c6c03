//! The text form, `.sir`. `docs/ir.md` gives its grammar.

mod lexer;
mod names;
mod parse;
mod parse_types;
mod print;

pub(crate) use print::{context_of, without_unused_declarations};

/// The format that is written, and the newest that is read.
const VERSION: u32 = 1;
