//! Function bodies and control flow. Statements after a terminator never run, and are left out.

use naga::{Expression, Handle, Span, Statement, SwitchCase, SwitchValue};
use shaderpass_runtime::ir::*;

use super::scope::{OpenLoop, Scope};
use super::{Imported, Importer, is_workgroup_size};

/// The selectors that share one body.
struct Case<'a> {
    selectors: Vec<Value>,
    is_default: bool,
    body: &'a naga::Block,
    falls_through: bool,
}

impl<'a> Importer<'a> {
    pub(super) fn body(&mut self, ours: Function, theirs: &'a naga::Function) -> Imported<()> {
        self.scope = Scope::new(&theirs.expressions, Some((ours, theirs)), self.module.body(ours));
        self.scope.params = self.module.params(ours);
        if let Some(position) = theirs.arguments.iter().position(is_workgroup_size) {
            let b = self.builder(Span::UNDEFINED);
            let extents = b.workgroup_size(ours).map_or(Vec::new(), Vec::from);
            let size = b
                .composite(Type::VEC3U, &extents)
                .unwrap_or_else(|| b.construct(Type::VEC3U, extents));
            self.scope.params.insert(position, size);
        }
        // naga has no statement for a `let` of a constant or of a global, so it starts at the top.
        for &expression in theirs.named_expressions.keys() {
            use Expression::{Constant, GlobalVariable, Literal, Override, ZeroValue};
            if let Literal(_) | Constant(_) | ZeroValue(_) | Override(_) | GlobalVariable(_) =
                theirs.expressions[expression]
            {
                let declared = self.value(expression)?;
                self.hoisted.push(declared);
            }
        }
        for (handle, local) in theirs.local_variables.iter() {
            let (ty, span) = (self.ty(local.ty)?, theirs.local_variables.get_span(handle));
            let initializer = local.init.map(|init| self.constant(init)).transpose()?;
            let b = self.builder(span);
            let var = b.value(
                Op::Var,
                initializer.as_slice(),
                Some(b.pointer_type(AddressSpace::Function, ty)),
            );
            b.set_name(var, local.name.as_deref().unwrap_or_default());
            self.scope.locals.push(var);
            self.hoisted.push(var);
        }
        self.statements(&theirs.body, true)?;
        // naga takes `discard` for an end, but here control goes on past it.
        if theirs.result.is_none() || self.scope.discards {
            self.return_zero(Span::UNDEFINED);
        }
        self.terminate(Op::Unreachable, &[], Span::UNDEFINED);
        Ok(())
    }

    /// Ends the current block, unless it has ended.
    fn terminate(&mut self, op: Op, operands: &[Value], span: Span) {
        if self.module.terminator(self.scope.block).is_none() {
            self.builder(span).emit(op, operands, None);
        }
    }

    fn return_zero(&mut self, span: Span) {
        let result =
            self.scope.function.and_then(|(function, _)| self.module.result_type(function));
        let zero = result.map(|ty| self.module.zero(ty));
        self.terminate(Op::Return, zero.as_slice(), span);
    }

    /// Runs `fill` in another block, whose values are hidden afterwards.
    fn inside(
        &mut self,
        block: Block,
        span: Span,
        fill: impl FnOnce(&mut Self) -> Imported<()>,
    ) -> Imported<()> {
        let (outer, visible) =
            (std::mem::replace(&mut self.scope.block, block), self.scope.visible_count());
        fill(self)?;
        self.terminate(Op::Exit, &[], span);
        self.scope.hide_from(visible);
        self.scope.block = outer;
        Ok(())
    }

    fn branch(&mut self, op: Op, operands: &[Value], span: Span) -> [Block; 2] {
        let inst = self.builder(span).emit(op, operands, None);
        let blocks = self.module.blocks(inst);
        [blocks[0], blocks[1]]
    }

    /// `is_tail` says that the function ends when these statements do.
    fn statements(&mut self, block: &'a naga::Block, is_tail: bool) -> Imported<()> {
        for (index, (statement, &span)) in block.span_iter().enumerate() {
            if self.module.terminator(self.scope.block).is_some() {
                break;
            }
            let (current, visible) = (self.scope.block, self.scope.visible_count());
            if let Some(open) = self.scope.loops.last_mut().filter(|open| open.body == current) {
                open.statement_start = visible;
            }
            self.statement(statement, span, is_tail && index + 1 == block.len())?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement, span: Span, is_tail: bool) -> Imported<()> {
        let owner = self.module.owner(self.scope.block).map(|owner| self.module.op(owner));
        match *statement {
            Statement::Block(ref inner) => self.statements(inner, is_tail)?,
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.value(condition)?;
                for (block, theirs) in
                    self.branch(Op::If, &[condition], span).into_iter().zip([accept, reject])
                {
                    self.inside(block, span, |this| this.statements(theirs, is_tail))?;
                }
            }
            Statement::Switch { selector, ref cases } => {
                self.switch(selector, cases, span, is_tail)?
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(body, continuing, break_if, span)?
            }
            // naga adds one to each branch at the end of a function.
            Statement::Return { value: None } if is_tail => {}
            Statement::Return { value } => {
                let value = self.values([value])?;
                self.terminate(Op::Return, &value, span);
            }
            Statement::Break => self.terminate(
                if owner == Some(Op::Switch) { Op::Exit } else { Op::Break },
                &[],
                span,
            ),
            Statement::Continue if owner == Some(Op::Loop) => self.terminate(Op::Exit, &[], span),
            Statement::Continue => {
                if let Some(open) = self.scope.loops.last_mut() {
                    open.before_continue.get_or_insert(open.statement_start);
                }
                self.terminate(Op::Continue, &[], span);
            }
            Statement::Kill => {
                self.builder(span).discard();
                self.scope.discards = true;
            }
            _ => self.simple_statement(statement, span)?,
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &'a naga::Block,
        continuing: &'a naga::Block,
        break_if: Option<Handle<Expression>>,
        span: Span,
    ) -> Imported<()> {
        let [first, second] = self.branch(Op::Loop, &[], span);
        self.scope.loops.push(OpenLoop {
            body: first,
            statement_start: 0,
            before_continue: None,
            in_continuing: false,
        });
        self.inside(first, span, |this| {
            this.statements(body, false)?;
            let skippable = this.scope.loops.last_mut().and_then(|open| {
                open.in_continuing = true;
                open.before_continue
            });
            this.scope.hide_from(skippable.unwrap_or(this.scope.visible_count()));
            this.inside(second, span, |this| {
                this.statements(continuing, false)?;
                let condition = this.values([break_if])?;
                this.terminate(
                    if break_if.is_some() { Op::BreakIf } else { Op::Exit },
                    &condition,
                    span,
                );
                Ok(())
            })
        })?;
        self.scope.loops.pop();
        Ok(())
    }

    fn cases(&mut self, theirs: &'a [SwitchCase]) -> Vec<Case<'a>> {
        let (mut cases, mut selectors, mut is_default) = (Vec::new(), Vec::new(), false);
        for (index, SwitchCase { value, body, fall_through }) in theirs.iter().enumerate() {
            match *value {
                SwitchValue::I32(value) => selectors.push(self.module.constant(value)),
                SwitchValue::U32(value) => selectors.push(self.module.constant(value)),
                SwitchValue::Default => is_default = true,
            }
            let falls_through = *fall_through && index + 1 < theirs.len() && !ends_in_jump(body);
            if !(falls_through && body.is_empty()) {
                let (selectors, is_default) =
                    (std::mem::take(&mut selectors), std::mem::take(&mut is_default));
                cases.push(Case { selectors, is_default, body, falls_through });
            }
        }
        cases
    }

    fn switch(
        &mut self,
        selector: Handle<Expression>,
        cases: &'a [SwitchCase],
        span: Span,
        is_tail: bool,
    ) -> Imported<()> {
        let (selector, cases) = (self.value(selector)?, self.cases(cases));
        if cases.iter().any(|case| case.falls_through) {
            return self.falling_switch(selector, &cases, span);
        }
        let switch = self.builder(span).emit(Op::Switch, &[selector], None);
        cases.iter().try_for_each(|case| {
            let block = self.module.add_case(switch, &case.selectors, case.is_default);
            self.inside(block, span, |this| this.statements(case.body, is_tail))
        })
    }

    /// One switch finds the first body to run. A second, which `break` can leave, then runs each
    /// body from there on. Copying the bodies instead could take exponential room.
    fn falling_switch(&mut self, selector: Value, cases: &[Case<'a>], span: Span) -> Imported<()> {
        let b = self.builder(span);
        let (first, choice) =
            (b.zeroed_var("first_case", Type::U32), b.emit(Op::Switch, &[selector], None));
        for (index, case) in cases.iter().enumerate() {
            b.at(Position::End(b.add_case(choice, &case.selectors, case.is_default)), || {
                b.store(first, index);
                b.emit(Op::Exit, &[], None);
            });
        }
        let first = b.load(first);
        let bodies = b.add_case(b.emit(Op::Switch, &[first], None), &[], true);
        self.inside(bodies, span, |this| {
            cases.iter().enumerate().try_for_each(|(index, case)| {
                let is_reached = this.builder(span).le(first, index);
                let [then, otherwise] = this.branch(Op::If, &[is_reached], span);
                this.inside(then, span, |this| {
                    this.statements(case.body, false)?;
                    this.terminate(
                        if case.falls_through { Op::Exit } else { Op::Break },
                        &[],
                        span,
                    );
                    Ok(())
                })?;
                this.inside(otherwise, span, |_| Ok(()))
            })
        })
    }
}

fn ends_in_jump(block: &naga::Block) -> bool {
    match block.last() {
        Some(Statement::Block(inner)) => ends_in_jump(inner),
        last => {
            matches!(last, Some(Statement::Break | Statement::Continue | Statement::Return { .. }))
        }
    }
}
