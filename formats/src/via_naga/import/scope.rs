//! Which of naga's expressions have a value at the place being imported.
//!
//! naga accepts uses that our IR does not: of an expression that was never emitted, of one from a
//! block that has ended, and in a continuing block, of one that a `continue` can skip. Such a value
//! is computed on the spot, or passed through a variable.

use naga::{Arena, Expression, Handle};
use shaderpass_runtime::ir::*;

use super::{Imported, Importer};

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Visible(Value),
    /// Computed, but not on every path to here.
    Hidden(Value),
    /// Likewise, and stored to this variable.
    Spilled(Value),
}

/// A loop that the importer is in.
pub struct OpenLoop {
    pub body: Block,
    /// How many expressions were visible before the statement of the body that is being imported.
    pub statement_start: usize,
    /// That count for the first statement that holds a `continue`.
    pub before_continue: Option<usize>,
    pub in_continuing: bool,
}

pub struct Scope<'a> {
    pub expressions: &'a Arena<Expression>,
    pub function: Option<(Function, &'a naga::Function)>,
    /// Where instructions go.
    pub block: Block,
    pub params: Vec<Value>,
    pub locals: Vec<Value>,
    pub loops: Vec<OpenLoop>,
    /// For each expression, whether it is the base of an access.
    pub is_base: Vec<bool>,
    pub discards: bool,
    states: Vec<State>,
    /// The visible expressions that an instruction computes, oldest first.
    visible: Vec<Handle<Expression>>,
}

impl<'a> Scope<'a> {
    pub fn new(
        expressions: &'a Arena<Expression>,
        function: Option<(Function, &'a naga::Function)>,
        block: Block,
    ) -> Self {
        let mut is_base = vec![false; expressions.len()];
        for (_, expression) in expressions.iter() {
            if let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
                *expression
            {
                is_base.get_mut(base.index()).into_iter().for_each(|flag| *flag = true);
            }
        }
        let (params, locals, loops, visible) = Default::default();
        let states = vec![State::Unseen; expressions.len()];
        Self {
            expressions,
            function,
            block,
            params,
            locals,
            loops,
            is_base,
            discards: false,
            states,
            visible,
        }
    }

    pub fn name(&self, expression: Handle<Expression>) -> Option<&'a str> {
        self.function?.1.named_expressions.get(&expression).map(String::as_str)
    }

    pub fn is_visible(&self, expression: Handle<Expression>) -> bool {
        matches!(self.states[expression.index()], State::Visible(_))
    }

    pub fn visible_count(&self) -> usize {
        self.visible.len()
    }

    pub fn hide_from(&mut self, count: usize) {
        for expression in self.visible.drain(count..) {
            if let State::Visible(value) = self.states[expression.index()] {
                self.states[expression.index()] = State::Hidden(value);
            }
        }
    }
}

impl Importer<'_> {
    /// The value of an expression, for use at the current place.
    #[inline]
    pub(super) fn value(&mut self, expression: Handle<Expression>) -> Imported<Value> {
        match self.scope.states[expression.index()] {
            State::Visible(value) => Ok(value),
            _ => self.make_visible(expression),
        }
    }

    fn make_visible(&mut self, expression: Handle<Expression>) -> Imported<Value> {
        let span = self.scope.expressions.get_span(expression);
        let var = match self.scope.states[expression.index()] {
            State::Spilled(var) => var,
            State::Hidden(value) if self.module.is_constructible(self.module.ty(value)) => {
                self.spill(value, span)
            }
            _ => {
                let value = self.compute(expression)?;
                return Ok(self.define(expression, value));
            }
        };
        self.scope.states[expression.index()] = State::Spilled(var);
        Ok(self.builder(span).load(var))
    }

    fn spill(&mut self, value: Value, span: naga::Span) -> Value {
        let (function, def) = (self.scope.function, self.module.def(value));
        let top = function.map_or(self.module.root(), |(function, _)| self.module.body(function));
        let b = self.builder(span);
        let var = b.at(Position::Start(top), || b.zeroed_var("", b.ty(value)));
        def.into_iter().for_each(|def| b.at(Position::After(def), || b.store(var, value)));
        var
    }

    /// Records the value of an expression, under the name that the author gave it.
    pub(super) fn define(&mut self, expression: Handle<Expression>, mut value: Value) -> Value {
        let theirs = &self.scope.expressions[expression];
        let is_declared =
            matches!(theirs, Expression::FunctionArgument(_) | Expression::LocalVariable(_));
        if let Some(name) = self.scope.name(expression).filter(|_| !is_declared) {
            // This is naga's name for `_ = value`.
            let name = if name == "phony" { "" } else { name };
            if self.module.is_constant(value) || self.module.is_global(value) {
                value = self.builder(self.scope.expressions.get_span(expression)).let_(name, value);
            } else {
                self.module.set_name(value, name);
            }
        }
        self.scope.states[expression.index()] = State::Visible(value);
        if !is_declared && self.module.def(value).is_some() && !self.module.is_global(value) {
            self.scope.visible.push(expression);
        }
        value
    }
}
