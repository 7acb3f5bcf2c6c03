//! Statements.

use shaderpass_runtime::prelude::*;

use super::memory::has_out_argument;
use super::{Writer, Written};
use crate::print::shapes::{Header, always_returns};

impl Writer<'_> {
    /// Writes statements one level deeper. Their names stay taken until the caller frees them.
    pub(super) fn indented(&mut self, statements: &[Inst]) -> Written {
        self.depth += 1;
        let mut rest = statements;
        while let [inst, later @ ..] = rest {
            rest = match later {
                [next, after @ ..] if self.plan.counts(*inst, *next) => {
                    self.repeat(*next, Some(*inst)).map(|()| after)?
                }
                _ => self.statement(*inst).map(|()| later)?,
            };
        }
        self.depth -= 1;
        Ok(())
    }

    fn block(&mut self, block: Block) -> Written {
        let (mark, statements) = (self.names.enter_block(), self.plan.statements(block));
        stacker::maybe_grow(64 << 10, 1 << 20, || self.indented(&statements))?;
        self.names.leave_block(mark);
        Ok(())
    }

    fn statement(&mut self, inst: Inst) -> Written {
        let module = self.module;
        let (op, operand) = (module.op(inst), module.operands(inst).first().copied());
        if let origin @ Origin::Shader { .. } = module.origin(inst) {
            self.origin = origin;
        }
        let is_outermost = || module.owner(module.block_of(inst)).is_none();
        let result_type = || module.result_type(module.function_of(inst)?);
        let is_silent = match (op, operand) {
            (Op::If, _) if self.plan.short_circuit(inst).is_none() => return self.branch(inst),
            (Op::Loop, _) => return self.repeat(inst, None),
            (Op::Switch, Some(selector)) => return self.switch(inst, selector),
            (Op::Exit, _) => true,
            (Op::Return, None) => is_outermost(),
            // HLSL cannot say so, and wants a result on every path that it sees.
            (Op::Unreachable, _) => {
                !is_outermost()
                    || result_type().is_none()
                    || always_returns(module, module.block_of(inst))
            }
            // An unused pointer, texture or sampler.
            _ => {
                op != Op::Var
                    && module.result(inst).is_some_and(|it| !module.is_constructible(module.ty(it)))
            }
        };
        if is_silent {
            return Ok(());
        }
        self.start_line();
        match (op, operand) {
            (Op::Return, Some(value)) => {
                self.push("return ");
                self.value(value)?;
            }
            (Op::Unreachable, _) => {
                self.push("return ");
                result_type().map(|ty| self.zero(ty)).transpose()?;
            }
            (Op::BreakIf, Some(condition)) => {
                self.around("if ", |writer| writer.value(condition))?;
                self.push(" break");
            }
            (Op::Return | Op::Break | Op::Continue | Op::Discard, _) => self.push(op.name()),
            _ if has_out_argument(module, inst) => self.with_out_argument(inst)?,
            _ => self.simple(inst)?,
        }
        self.push(";\n");
        Ok(())
    }

    /// The type and a new name of a value, or of the variable that it is the address of.
    pub(super) fn declare(&mut self, value: Value) -> Written {
        let ty = self.module.target(value).map_or(self.module.ty(value), |to| to.pointee);
        self.base_type(ty)?;
        self.push(" ");
        self.out.push_str(self.names.declare(value, "v"));
        self.lengths(ty);
        Ok(())
    }

    /// A statement that fits in the header of a `for`, without its semicolon.
    fn simple(&mut self, inst: Inst) -> Written {
        let module = self.module;
        if let Some(store) = module.view(inst) {
            return self.store(store);
        }
        let is_kept = |&result: &Value| {
            module.op(inst).effects() != Effects::Writes || module.use_count(result) > 0
        };
        let Some(result) = self.plan.result(inst).filter(is_kept) else {
            return self.expression(inst).map(drop);
        };
        self.declare(result)?;
        self.push(" = ");
        match (module.view::<Var>(inst), module.target(result)) {
            (Some(Var { initializer: Some(value), .. }), _) => self.initializer(value),
            (_, Some(to)) => self.zero(to.pointee),
            _ => self.expression(inst),
        }
        .map(drop)
    }

    fn branch(&mut self, inst: Inst) -> Written {
        let module = self.module;
        let (mut next, mut opening) = (module.view::<If>(inst), "if ");
        while let Some(If { condition, then, otherwise, .. }) = next.take() {
            let is_inverted = module.is_empty(then) && !module.is_empty(otherwise);
            self.start_line();
            self.around(opening, |writer| match is_inverted {
                true => writer.negated(condition),
                false => writer.value(condition),
            })?;
            self.push(" {\n");
            self.block(if is_inverted { otherwise } else { then })?;
            match self.plan.else_if(otherwise) {
                _ if is_inverted || module.is_empty(otherwise) => {}
                Some(only) => (next, opening) = (Some(only), "} else if "),
                None => {
                    self.line("} else {");
                    self.block(otherwise)?;
                }
            }
        }
        self.line("}");
        Ok(())
    }

    fn switch(&mut self, inst: Inst, selector: Value) -> Written {
        let module = self.module;
        self.start_line();
        self.intrinsic("switch ", &[selector])?;
        self.push(" {\n");
        self.depth += 1;
        for case in module.blocks(inst) {
            self.start_line();
            for &label in
                module.case_selectors(case).iter().filter(|_| !module.is_default_case(case))
            {
                self.push("case ");
                self.value(module.unnamed_constant(label))?;
                self.push(": ");
            }
            self.push(if module.is_default_case(case) { "default: {\n" } else { "{\n" });
            self.block(case)?;
            if module
                .terminator(case)
                .is_some_and(|end| matches!(module.op(end), Op::Exit | Op::Unreachable))
            {
                self.line("    break;");
            }
            self.line("}");
        }
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    /// After `lift_continues`, a loop that has no header has no `continue` either.
    fn repeat(&mut self, inst: Inst, counter: Option<Inst>) -> Written {
        let Some(Loop { body, continuing, .. }) = self.module.view(inst) else { return Ok(()) };
        let header = self.plan.header(inst);
        let mut statements = self.plan.statements(body);
        if header.is_none() {
            statements.extend(self.plan.statements(continuing));
        }
        let Header { condition, update } =
            header.unwrap_or(Header { condition: None, update: None });
        self.start_line();
        self.push(if update.is_some() { "for (" } else { "while (" });
        counter.map(|counter| self.simple(counter)).transpose()?;
        // In older HLSL, and in Slang, the counter outlives its loop.
        let mark = self.names.enter_block();
        self.push(if update.is_some() { "; " } else { "" });
        match condition {
            Some(condition) => _ = self.value(condition)?,
            None => self.push("true"),
        }
        if let Some(update) = update {
            self.push("; ");
            self.simple(update)?;
        }
        self.push(") {\n");
        let rest = &statements[usize::from(condition.is_some())..];
        stacker::maybe_grow(64 << 10, 1 << 20, || self.indented(rest))?;
        self.line("}");
        self.names.leave_block(mark);
        Ok(())
    }
}
