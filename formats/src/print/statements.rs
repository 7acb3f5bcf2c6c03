//! Blocks, and the statements that all languages spell alike.

use shaderpass_runtime::prelude::*;

use super::shapes::always_returns;
use super::{Language, Printer, Written};

impl<L: Language> Printer<'_, L> {
    pub fn block(&mut self, block: Block) -> Written {
        let mark = self.names.enter_block();
        self.indented(&self.plan.statements(block))?;
        self.names.leave_block(mark);
        Ok(())
    }

    /// Writes statements one level deeper. Their names stay taken until the caller frees them.
    pub fn indented(&mut self, statements: &[Inst]) -> Written {
        self.depth += 1;
        stacker::maybe_grow(256 << 10, 2 << 20, || self.statements(statements))?;
        self.depth -= 1;
        Ok(())
    }

    fn statements(&mut self, mut rest: &[Inst]) -> Written {
        while let [inst, later @ ..] = rest {
            rest = later;
            if let [next, after @ ..] = later
                && let Some(the_loop) = self.module.view(*next)
                && self.plan.counts(*inst, *next)
            {
                L::repeat(self, the_loop, Some(*inst))?;
                rest = after;
            } else {
                self.statement(*inst)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, inst: Inst) -> Written {
        let module = self.module;
        let operand = module.operands(inst).first().copied();
        self.locate(inst);
        if let Some(the_loop) = module.view(inst) {
            return L::repeat(self, the_loop, None);
        }
        match (module.op(inst), operand) {
            (Op::If, _) if self.plan.short_circuit(inst).is_none() => return self.branch(inst),
            (Op::Switch, Some(selector)) => return L::switch(self, inst, selector),
            (Op::Exit, _) => return Ok(()),
            (Op::Return, None) if module.owner(module.block_of(inst)).is_none() => return Ok(()),
            (Op::Return, Some(value)) => {
                self.start_line();
                self.push("return ");
                self.value(value)?;
            }
            (Op::Unreachable, _) => {
                let Some(ty) = missing_result(module, inst) else { return Ok(()) };
                self.start_line();
                self.push("return ");
                L::zero(self, ty)?;
            }
            (Op::BreakIf, Some(condition)) => {
                self.start_line();
                L::break_if(self, condition)?;
            }
            (op @ (Op::Return | Op::Break | Op::Continue | Op::Discard), _) => {
                self.start_line();
                self.push(op.name());
            }
            _ if L::is_silent(module, inst) => return Ok(()),
            _ => {
                self.start_line();
                L::simple(self, inst)?;
            }
        }
        self.push(";\n");
        Ok(())
    }

    /// An `if`, with each `else if` that follows it.
    fn branch(&mut self, inst: Inst) -> Written {
        let module = self.module;
        let mut next = module.view::<If>(inst);
        let mut opening = "if ";
        while let Some(If { condition, then, otherwise, .. }) = next {
            let is_inverted = module.is_empty(then) && !module.is_empty(otherwise);
            self.start_line();
            self.push(opening);
            self.push(L::CONDITION[0]);
            if is_inverted {
                self.negated(condition)?;
            } else {
                self.value(condition)?;
            }
            self.push(L::CONDITION[1]);
            self.push(" {\n");
            self.block(if is_inverted { otherwise } else { then })?;
            if is_inverted || module.is_empty(otherwise) {
                break;
            }
            next = self.plan.else_if(otherwise);
            opening = "} else if ";
            if next.is_none() {
                self.line("} else {");
                self.block(otherwise)?;
            }
        }
        self.line("}");
        Ok(())
    }

    /// `++` or `--`, if that says all that follows the place in `place op= rhs`.
    pub fn increment(&self, Binary { operator, rhs, .. }: Binary) -> Option<&'static str> {
        if self.module.name(rhs).is_some() || self.module.as_index(rhs) != Some(1) {
            return None;
        }
        match operator {
            BinaryOp::Add => Some("++"),
            BinaryOp::Sub => Some("--"),
            _ => None,
        }
    }
}

/// The type to return in place of an `unreachable`. No language can say that, and each wants a
/// result on every path that it sees.
fn missing_result(module: &Module, unreachable: Inst) -> Option<Type> {
    let block = module.block_of(unreachable);
    let ty = module.result_type(module.function_of(unreachable)?)?;
    (module.owner(block).is_none() && !always_returns(module, block)).then_some(ty)
}
