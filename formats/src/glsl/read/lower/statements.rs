//! Statements.

use shaderpass_runtime::prelude::{Block, Inst, Op, Stage, Type, UnaryOp};

use super::Lowerer;
use super::values::Typed;
use crate::glsl::read::fault::{Result, Span, refuse};
use crate::glsl::read::syntax::{ExprId, Stmt, StmtId, StmtKind, Syntax};

/// What encloses the statement that is being lowered.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub outermost_loop: Option<Inst>,
    /// The `switch` whose own scope is the innermost.
    pub switch: Option<Inst>,
    pub can_break: bool,
}

/// Whether control certainly does not reach the end of these statements.
pub fn always_jumps(syntax: &Syntax, statements: &[StmtId]) -> bool {
    let last = |all: &[StmtId]| {
        all.iter().rev().copied().find(|&it| !matches!(syntax[it].kind, StmtKind::Empty))
    };
    let mut pending = smallvec::SmallVec::<[_; 4]>::from_slice(&[last(statements)]);
    while let Some(next) = pending.pop() {
        match next.map(|id| syntax[id].kind) {
            Some(
                StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard,
            ) => {}
            Some(StmtKind::Block(inner)) => pending.push(last(&syntax[inner])),
            Some(StmtKind::If(_, if_true, if_false)) => pending.extend([Some(if_true), if_false]),
            _ => return false,
        }
    }
    true
}

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, all: &[StmtId]) -> Result<()> {
        for (index, &statement) in all.iter().enumerate() {
            if self.emit.has_ended() {
                return self.never_run(|this| this.dead_statements(&all[index..]));
            }
            self.descend(|this| this.statement(statement))?;
        }
        Ok(())
    }

    fn dead_statements(&mut self, all: &[StmtId]) -> Result<()> {
        for &statement in all {
            if let Some(end) = self.module().terminator(self.emit.block) {
                self.emit.module.remove(end);
            }
            self.descend(|this| this.statement(statement))?;
        }
        Ok(())
    }

    /// Builds in a scope of its own.
    pub(super) fn scoped(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (outer, flow, precisions) = (self.scopes.open(), self.flow, self.precisions.of_numbers);
        self.flow.switch = None;
        let built = build(self);
        (self.flow, self.precisions.of_numbers) = (flow, precisions);
        self.scopes.close(outer);
        built
    }

    /// The body of an `if` or a loop, whose braces open no further scope.
    fn body(&mut self, body: StmtId) -> Result<()> {
        self.scoped(|this| match this.syntax[body].kind {
            StmtKind::Block(all) => this.statements(&this.syntax[all]),
            _ => this.statements(&[body]),
        })
    }

    pub(super) fn statement(&mut self, id: StmtId) -> Result<()> {
        let Stmt { kind, span } = self.syntax[id];
        self.at(span);
        match kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expression) => _ = self.operand(expression)?,
            StmtKind::Declaration(declaration) => self.declaration(declaration, span)?,
            StmtKind::Precision(word, ty) => self.set_default_precision(word, ty)?,
            StmtKind::Function(index) => self.function(&self.syntax.functions[index as usize])?,
            StmtKind::Block(_) => self.body(id)?,
            StmtKind::If(condition, if_true, if_false) => {
                let condition = self.condition(condition)?;
                self.at(span);
                let (_, [taken, other]) = self.emit.control(Op::If, &[condition.value]);
                self.fill_block(taken, |this| this.body(if_true))?;
                self.fill_block(other, |this| if_false.map_or(Ok(()), |it| this.body(it)))?;
            }
            StmtKind::Switch(selector, body) => self.switch(selector, &self.syntax[body], span)?,
            StmtKind::Label(_) => refuse!(span, "a label must stand directly in a `switch`"),
            StmtKind::Loop { start, condition, step, body } => self.scoped(|this| {
                this.statements(start.as_slice())?;
                this.for_loop(condition, step, body, span)
            })?,
            StmtKind::DoWhile(body, condition) => {
                self.scoped(|this| this.do_while(body, condition))?
            }
            StmtKind::Break if !self.flow.can_break => {
                refuse!(span, "`break` must be in a loop or a `switch`")
            }
            StmtKind::Continue if self.flow.outermost_loop.is_none() => {
                refuse!(span, "`continue` must be in a loop")
            }
            StmtKind::Break => _ = self.emit.statement(Op::Break, &[]),
            StmtKind::Continue => _ = self.emit.statement(Op::Continue, &[]),
            StmtKind::Return(result) => self.return_statement(result, span)?,
            StmtKind::Discard => {
                self.require_stage(Stage::Fragment, "discard");
                self.emit.terminate();
            }
            StmtKind::Demote => self.demote(),
        }
        Ok(())
    }

    fn enter_loop(&mut self) -> [Block; 2] {
        let (repeat, blocks) = self.emit.control(Op::Loop, &[]);
        self.flow.outermost_loop.get_or_insert(repeat);
        self.flow.can_break = true;
        blocks
    }

    fn for_loop(
        &mut self,
        condition: Option<StmtId>,
        step: Option<ExprId>,
        body: StmtId,
        span: Span,
    ) -> Result<()> {
        self.at(span);
        let [first, continuing] = self.enter_loop();
        self.fill_block(first, |this| {
            if let Some(condition) = condition {
                let goes_on = this.loop_condition(condition)?;
                if this.module().as_literal(goes_on.value) != Some(true.into()) {
                    let (_, [stay, leave]) = this.emit.control(Op::If, &[goes_on.value]);
                    this.emit.fill(stay, |_| {});
                    this.emit.fill(leave, |emit| emit.statement(Op::Break, &[]));
                }
            }
            this.body(body)
        })?;
        self.fill_block(continuing, |this| step.map_or(Ok(()), |step| this.operand(step).map(drop)))
    }

    /// An expression, or the declaration of one variable.
    fn loop_condition(&mut self, id: StmtId) -> Result<Typed> {
        let Stmt { kind, span } = self.syntax[id];
        match kind {
            StmtKind::Expr(expression) => return self.condition(expression),
            StmtKind::Declaration(declaration)
                if let [only] = self.syntax[declaration.declarators]
                    && only.initializer.is_some() =>
            {
                self.declaration(declaration, span)?;
                let variable = self.variable(only.name, only.span)?;
                let value = self.read(variable)?;
                if value.ty == Type::BOOL {
                    return Ok(value);
                }
            }
            _ => {}
        }
        refuse!(span, "a condition can declare only one `bool`, with its initializer")
    }

    fn do_while(&mut self, body: StmtId, condition: ExprId) -> Result<()> {
        let [first, continuing] = self.enter_loop();
        self.fill_block(first, |this| this.body(body))?;
        self.in_block(continuing, |this| {
            let goes_on = this.condition(condition)?;
            let stops = this.op(Op::Unary(UnaryOp::Not), &[goes_on.value], Type::BOOL);
            this.emit.statement(Op::BreakIf, &[stops]);
            Ok(())
        })
    }
}
