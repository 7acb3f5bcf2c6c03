//! Giving everything in a module one distinct spelling.
//!
//! A value is `%name`, or `%3` if it has none. A name that is not an identifier is quoted, and one
//! that is taken gets `.1`, `.2` and so on, which the parser drops again.

use std::fmt;

use rustc_hash::FxHashMap;

use super::parse_types::is_reserved_type_name;
use crate::ir::{Function, Id, Module, Table, Type, Value};

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A name as the lexer reads it.
#[derive(Clone, Copy, Default)]
pub(super) struct Spelling<'a> {
    pub name: Option<&'a str>,
    /// The suffix of a name, or the whole spelling where there is none. Zero is no number.
    pub number: u32,
    pub force_quotes: bool,
}

impl<'a> Spelling<'a> {
    pub fn of(name: &'a str) -> Self {
        Self { name: Some(name), number: 0, force_quotes: false }
    }
}

impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(name) = self.name else {
            return if self.number == 0 { f.write_str("?") } else { write!(f, "{}", self.number) };
        };
        let is_word =
            name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_word_char);
        if is_word && !self.force_quotes {
            f.write_str(name)?;
        } else {
            write_quoted(f, name)?;
        }
        if self.number > 0 { write!(f, ".{}", self.number) } else { Ok(()) }
    }
}

pub(super) fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_str("\"")?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            _ if c.is_control() || c == char::REPLACEMENT_CHARACTER => {
                write!(f, "{}", c.escape_unicode())?
            }
            _ => write!(f, "{c}")?,
        }
    }
    f.write_str("\"")
}

/// How often each name has been given out.
#[derive(Default)]
struct Scope<'a> {
    taken: FxHashMap<&'a str, u32>,
    unnamed: u32,
}

impl<'a> Scope<'a> {
    fn spell(&mut self, name: Option<&'a str>, outer: Option<&Scope<'a>>) -> Spelling<'a> {
        let counter = name.map_or(&mut self.unnamed, |name| self.taken.entry(name).or_default());
        *counter += 1;
        let before = outer.map_or(0, |outer| {
            name.map_or(outer.unnamed, |name| outer.taken.get(name).copied().unwrap_or(0))
        });
        Spelling {
            name,
            number: before + *counter - u32::from(name.is_some()),
            force_quotes: false,
        }
    }
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub values: Table<Value, Spelling<'a>>,
    pub functions: Table<Function, Spelling<'a>>,
    pub structs: Table<Type, Spelling<'a>>,
}

impl<'a> Names<'a> {
    /// With `by_id`, a value without a name is numbered by its id, which edits do not change.
    pub fn new(module: &'a Module, by_id: bool) -> Self {
        let mut names = Self::default();
        let mut structs = Scope::default();
        for ty in module.structs() {
            let name = module.struct_name(ty);
            let force_quotes = name.is_some_and(is_reserved_type_name);
            names.structs[ty] = Spelling { force_quotes, ..structs.spell(name, None) };
        }
        let results = |block| module.walk(block).filter_map(|inst| module.result(inst));
        let stable = |value: Value, spelling: Spelling<'a>| match spelling.name {
            None if by_id => Spelling { number: value.index() as u32 + 1, ..spelling },
            _ => spelling,
        };
        let mut globals = Scope::default();
        for value in module.named_constants().into_iter().chain(results(module.root())) {
            names.values[value] = stable(value, globals.spell(module.name(value), None));
        }
        let mut functions = Scope::default();
        for function in module.function_iter() {
            names.functions[function] = functions.spell(Some(module.function_name(function)), None);
            let mut locals = Scope::default();
            let params = module.param_slice(function).iter().copied();
            for value in params.chain(results(module.body(function))) {
                names.values[value] =
                    stable(value, locals.spell(module.name(value), Some(&globals)));
            }
        }
        names
    }
}
