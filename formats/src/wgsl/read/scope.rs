//! What each name means at the reader's place.
//!
//! Each name has one slot, with its innermost meaning. A local keeps the meaning that it hides, and
//! puts that back when its scope ends.

use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{BuiltinFn, Type, Value};

use super::advice;
use super::expressions::Operand;
use super::predeclared::{self, Generator};
use super::reader::{Read, Reader};
use super::text::{Kind, Name, Span, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// The author has not declared it, and it has yet to be looked up.
    Unknown,
    /// This module-scope declaration, which has yet to be read.
    Pending(u32),
    /// One of [`Scopes::symbols`].
    Symbol(u32),
    /// One of [`Reader::callees`].
    Function(u32),
    Type(Type),
    Generator(Generator),
    Builtin(BuiltinFn),
    Bitcast,
    /// A number, or one of wgpu's constants.
    Literal {
        value: Value,
        is_abstract: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Const,
    Override,
    Let,
    Var,
    Parameter,
}

/// What the place of a name asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    Type,
    Function,
}

/// A name for a value or a variable.
#[derive(Clone, Copy)]
pub struct Symbol {
    /// Its span is that of the name in the declaration.
    pub operand: Operand,
    pub declared: Declared,
    /// In a `continuing` block: which of the open loops can get there without passing this.
    pub skipped_by: Option<u16>,
    name: Name,
    hidden: Meaning,
}

pub struct Scopes {
    meanings: Vec<Meaning>,
    /// Those of the module, and then those of each open scope.
    pub symbols: Vec<Symbol>,
    /// The first symbol of the innermost scope.
    start: usize,
}

/// What is needed to end a scope.
#[must_use]
pub struct OuterScope(usize);

impl Scopes {
    pub fn new(names: usize) -> Self {
        Self { meanings: vec![Meaning::Unknown; names], symbols: Vec::new(), start: 0 }
    }

    #[inline]
    pub fn get(&self, name: Name) -> Meaning {
        self.meanings[name.index()]
    }

    #[inline]
    pub fn set(&mut self, name: Name, meaning: Meaning) {
        self.meanings[name.index()] = meaning;
    }

    pub fn open(&mut self) -> OuterScope {
        OuterScope(std::mem::replace(&mut self.start, self.symbols.len()))
    }

    pub fn close(&mut self, outer: OuterScope) {
        for symbol in self.symbols.drain(self.start..) {
            self.meanings[symbol.name.index()] = symbol.hidden;
        }
        self.start = outer.0;
    }

    pub fn innermost(&mut self) -> &mut [Symbol] {
        &mut self.symbols[self.start..]
    }
}

impl Reader<'_> {
    /// Gives a name to a value or a variable, until the innermost scope ends.
    pub fn declare(&mut self, name: Token, declared: Declared, operand: Operand) -> Read<()> {
        let hidden = self.scopes.get(name.name);
        if let Meaning::Symbol(other) = hidden
            && other as usize >= self.scopes.start
        {
            return Err(self.declared_twice(name, self.scopes.symbols[other as usize].operand.span));
        }
        self.scopes.set(name.name, Meaning::Symbol(self.scopes.symbols.len() as u32));
        let operand = Operand { span: name.span(), ..operand };
        let symbol = Symbol { operand, declared, skipped_by: None, name: name.name, hidden };
        self.scopes.symbols.push(symbol);
        Ok(())
    }

    #[cold]
    pub fn declared_twice(&self, name: Token, first: Span) -> Diagnostic {
        let message = format_args!("`{}` is declared twice", self.spelling(name));
        self.also_at(self.error(name.span(), message), first, "the first declaration")
    }

    /// What an identifier means. It is never [`Meaning::Unknown`].
    #[inline]
    pub fn meaning(&mut self, name: Token, role: Role) -> Read<Meaning> {
        match self.scopes.get(name.name) {
            Meaning::Unknown => self.look_up(name, role),
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, name: Token, role: Role) -> Read<Meaning> {
        let Some(meaning) = self.predeclared(name)? else {
            // The words of an extension, such as `vertices`, make good names for values too.
            return Err(match predeclared::left_out(self.spelling(name)) {
                Some(extension) if role != Role::Value => self.unsupported(name.span(), extension),
                _ => self.unknown(name, role),
            });
        };
        self.scopes.set(name.name, meaning);
        Ok(meaning)
    }

    #[cold]
    fn unknown(&self, name: Token, role: Role) -> Diagnostic {
        let word = self.spelling(name);
        let role = match role {
            Role::Value => "name",
            Role::Type => "type",
            Role::Function => "function",
        };
        let predeclared = predeclared::names();
        let declared =
            self.names.texts().iter().zip(&self.scopes.meanings).filter_map(|(&text, it)| {
                (!matches!(it, Meaning::Unknown | Meaning::Literal { .. })).then_some(text)
            });
        if let Some(advice) = advice::for_name(word) {
            return self.error(name.span(), format_args!("unknown {role} `{word}`")).note(advice);
        }
        let advice = match advice::in_place_of(word) {
            Some(ours) => format!("; WGSL calls it `{ours}`"),
            None => did_you_mean(word, predeclared.iter().map(String::as_str).chain(declared)),
        };
        self.error(name.span(), format_args!("unknown {role} `{word}`{advice}"))
    }

    /// A name stands where another kind of thing is needed.
    #[cold]
    pub fn misused(&self, name: Token, wanted: &str) -> Diagnostic {
        let found = match self.scopes.get(name.name) {
            // By the time that anything uses a name, only functions are pending.
            Meaning::Function(_) | Meaning::Pending(_) => "a function",
            Meaning::Builtin(_) | Meaning::Bitcast => "a builtin function",
            Meaning::Type(_) | Meaning::Generator(_) => "a type",
            Meaning::Unknown | Meaning::Literal { .. } => "a constant",
            Meaning::Symbol(index) => match self.scopes.symbols[index as usize].declared {
                Declared::Const => "a constant",
                Declared::Override => "an override",
                Declared::Let => "a `let`",
                Declared::Var => "a variable",
                Declared::Parameter => "a parameter",
            },
        };
        let word = self.spelling(name);
        let error =
            self.error(name.span(), format_args!("expected {wanted}, but `{word}` is {found}"));
        let is_type =
            matches!(self.scopes.get(name.name), Meaning::Type(_) | Meaning::Generator(_));
        match self.peek() {
            Kind::Identifier if is_type => error.note(advice::DECLARATION),
            _ if is_type => error.note(format_args!("`{word}(...)` makes a value of it")),
            _ => error,
        }
    }
}
