//! From the syntax tree to the IR, in one walk that also checks types.
//!
//! An expression gives an [`Operand`], which for a variable is a place that is not read until its
//! value is needed. Whatever is made of constants is folded on the way, so a constant expression is
//! simply one that comes out as a constant.

mod buffers;
mod builtins;
mod calls;
mod choices;
mod constructors;
mod entry_point;
mod expressions;
mod functions;
mod implied_lengths;
mod operators;
mod places;
mod precise;
mod qualifiers;
mod ray_queries;
mod resources;
mod stage_io;
mod statements;
mod switch;
mod symbols;
mod textures;
mod types;
mod values;
mod variables;

use shaderpass_runtime::prelude::{Module, Stage, Value};

use self::buffers::Buffers;
use self::entry_point::Execution;
use self::functions::Functions;
use self::implied_lengths::ImpliedLengths;
use self::places::Place;
use self::qualifiers::Precisions;
use self::resources::Handle;
use self::stage_io::Interface;
use self::statements::Flow;
use self::symbols::{Meaning, Symbol};
use self::types::Aggregates;
use self::values::Typed;
use super::depth::with_stack;
use super::fault::{Result, Span, Warnings};
use super::names::{ByName, Name, Names};
use super::preprocess::Settings;
use super::resolve::scopes::Scopes;
use super::resolve::types::Ty;
use super::syntax::Syntax;
use crate::vulkan::{Emitter, EntryPoint};

pub struct Lowered {
    pub emit: Emitter,
    pub entry: EntryPoint,
    pub warnings: Warnings,
}

pub fn lower(syntax: &Syntax, names: &Names, settings: Settings, stage: Stage) -> Result<Lowered> {
    let mut lowerer = Lowerer::new(syntax, names, settings, stage, ImpliedLengths::default());
    lowerer.items()?;
    if let Some(implied) = lowerer.implied.for_second_walk() {
        lowerer = Lowerer::new(syntax, names, settings, stage, implied);
        lowerer.items()?;
    }
    let entry = lowerer.entry_point()?;
    Ok(Lowered { emit: lowerer.emit, entry, warnings: lowerer.warnings })
}

/// What an expression gives.
#[derive(Clone, Copy)]
enum Operand {
    Void,
    Value(Typed),
    Place(Place),
    Handle(Handle),
}

impl Operand {
    fn ty(&self) -> Ty {
        match self {
            Self::Void => Ty::Void,
            Self::Value(value) => Ty::Data(value.ty),
            Self::Place(place) => Ty::Data(place.ty),
            Self::Handle(handle) => Ty::Opaque(handle.ty),
        }
    }
}

struct Lowerer<'a> {
    syntax: &'a Syntax,
    names: &'a Names,
    settings: Settings,
    stage: Stage,
    emit: Emitter,
    warnings: Warnings,
    /// How deep the recursion is.
    depth: usize,
    scopes: Scopes<Symbol>,
    /// What the language makes of each spelling, once that has been asked.
    meanings: ByName<Option<Meaning>>,
    aggregates: Aggregates,
    functions: Functions,
    flow: Flow,
    precisions: Precisions,
    buffers: Buffers,
    interface: Interface,
    execution: Execution,
    implied: ImpliedLengths,
    /// The variables and values that are declared `precise`.
    precise: Vec<Value>,
}

impl<'a> Lowerer<'a> {
    fn new(
        syntax: &'a Syntax,
        names: &'a Names,
        settings: Settings,
        stage: Stage,
        implied: ImpliedLengths,
    ) -> Self {
        let emit = Emitter::new(syntax.exprs.len().min(1 << 20) + 16);
        Self {
            syntax,
            names,
            settings,
            stage,
            emit,
            warnings: Warnings::default(),
            depth: 0,
            scopes: Scopes::new(names),
            meanings: ByName::for_all(names),
            aggregates: Aggregates::default(),
            functions: Functions::default(),
            flow: Flow::default(),
            precisions: Precisions::new(settings, stage),
            buffers: Buffers::default(),
            interface: Interface::default(),
            execution: Execution::default(),
            implied,
            precise: Vec::new(),
        }
    }

    fn items(&mut self) -> Result<()> {
        for &item in &self.syntax.items {
            self.statement(item)?;
        }
        Ok(())
    }

    #[inline]
    fn module(&self) -> &Module {
        &self.emit.module
    }

    #[inline]
    fn text(&self, name: Name) -> &'a str {
        self.names.text(name)
    }

    /// Makes this the place of what is built next, and of its faults.
    #[inline]
    fn at(&mut self, span: Span) {
        self.emit.origin = span.origin();
    }

    fn here(&self) -> Span {
        Span::of(self.emit.origin)
    }

    fn is_global(&self) -> bool {
        self.emit.function.is_none()
    }

    /// A step of recursion.
    #[inline]
    fn descend<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let lowered = with_stack(self.depth, || lower(self));
        self.depth -= 1;
        lowered
    }
}
