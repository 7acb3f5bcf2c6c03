//! Statements.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::Written;
use crate::print::shapes::Header;

impl Writer<'_> {
    /// The type and a new name of a value, or of the variable that it is the address of.
    pub(super) fn declare(&mut self, value: Value) -> Written {
        let ty = self.module.target(value).map_or(self.module.ty(value), |to| to.pointee);
        if self.module.is_precise(value) {
            self.push("precise ");
        }
        self.base_type(ty)?;
        self.push(" ");
        self.out.push_str(self.names.declare(value, "v"));
        self.lengths(ty);
        Ok(())
    }

    /// A statement that fits in the header of a `for`, without its semicolon.
    pub(super) fn simple(&mut self, inst: Inst) -> Written {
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
            (Some(Var { initializer: Some(value), .. }), _) => self.initializer(value)?,
            (_, Some(to)) => self.zero(to.pointee)?,
            _ => self.expression(inst)?,
        };
        Ok(())
    }

    pub(super) fn switch(&mut self, inst: Inst, selector: Value) -> Written {
        let module = self.module;
        self.start_line();
        self.intrinsic("switch ", &[selector])?;
        self.push(" {\n");
        self.depth += 1;
        for case in module.blocks(inst) {
            self.start_line();
            if module.is_default_case(case) {
                self.push("default: ");
            } else {
                for &label in module.case_selectors(case) {
                    self.push("case ");
                    self.value(module.unnamed_constant(label))?;
                    self.push(": ");
                }
            }
            self.push("{\n");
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
    pub(super) fn repeat(&mut self, the_loop: Loop, counter: Option<Inst>) -> Written {
        let header = self.plan.header(the_loop.inst);
        let mut statements = self.plan.statements(the_loop.body);
        if header.is_none() {
            statements.extend(self.plan.statements(the_loop.continuing));
        }
        let Header { condition, update } =
            header.unwrap_or(Header { condition: None, update: None });
        self.start_line();
        self.push(if update.is_some() { "for (" } else { "while (" });
        if let Some(counter) = counter {
            self.simple(counter)?;
        }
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
        self.indented(&statements[usize::from(condition.is_some())..])?;
        self.line("}");
        self.names.leave_block(mark);
        Ok(())
    }
}
