//! `rules! { ... }`.
//!
//! `parse` reads the rules and checks their names. Which functions and types exist is for the
//! runtime to say, in the `const` items that `expand` writes beside the table.

pub mod expand;
mod parse;
mod syntax;
mod tokens;
