//! Statements, in the form that the author most likely wrote: `for`, `while`, `+=`.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::inlining::is_component;
use crate::print::precedence::Level;
use crate::print::shapes::Header;
use crate::print::{Written, put};

/// Whether an instruction is a statement even if its result is dropped.
fn may_stand_alone(op: Op) -> bool {
    match op {
        Op::Call(_) => true,
        // Older compilers want these two used.
        Op::Builtin(BuiltinFn::AtomicLoad | BuiltinFn::RayQueryProceed) => false,
        Op::Builtin(function) => !function.must_be_used(),
        _ => false,
    }
}

impl Writer<'_> {
    /// A statement that owns no block, without its semicolon.
    pub(super) fn simple(&mut self, inst: Inst) -> Written {
        let module = self.module;
        if let Some(store) = module.view(inst) {
            return self.assignment(store);
        }
        if let Some(var) = module.view(inst) {
            return self.variable(var);
        }
        let Some(result) = self.plan.result(inst) else { return self.expression(inst).map(drop) };
        let (op, ty) = (module.op(inst), module.ty(result));
        let is_unused = module.use_count(result) == 0;
        if is_unused && is_component(module, result) {
            self.push("_ = ");
            return self.access(inst).map(drop);
        }
        if is_unused && (module.name(result).is_none() || module.is_handle(ty)) {
            self.push(if may_stand_alone(op) { "" } else { "_ = " });
            return self.expression(inst).map(drop);
        }
        if self.language.renamed_results[ty] && matches!(op, Op::Builtin(_)) {
            return self.renamed_result(inst, result);
        }
        self.declare("let ", result);
        self.push(" = ");
        self.expression(inst).map(drop)
    }

    fn declare(&mut self, keyword: &str, value: Value) {
        self.push(keyword);
        self.out.push_str(self.names.declare(value, "v"));
    }

    /// Copies the result of a builtin call into a struct that has a name.
    fn renamed_result(&mut self, call: Inst, result: Value) -> Written {
        let ty = self.module.ty(result);
        let raw = self.names.temporary("result");
        put!(self, "let {raw} = ");
        self.expression(call)?;
        self.next_statement();
        self.declare("let ", result);
        self.push(" = ");
        self.ty(ty)?;
        let members: Vec<_> =
            self.names.members[ty].iter().map(|member| format!("{raw}.{member}")).collect();
        put!(self, "({})", members.join(", "));
        Ok(())
    }

    fn variable(&mut self, var: Var) -> Written {
        self.declare("var ", var.result);
        if let Some(value) = var.initializer {
            self.push(" = ");
            return self.within(value, Level::Argument);
        }
        self.push(": ");
        self.fixed_type(self.module.target(var.result).map_or(Type::INVALID, |to| to.pointee))
    }

    fn assignment(&mut self, store: Store) -> Written {
        let Some(binary) = self.plan.compound(store) else {
            self.place(store.pointer)?;
            self.push(" = ");
            return self.within(store.value, Level::Argument);
        };
        if let Some(increment) = self.increment(binary) {
            self.enclosed(Level::Primary, |writer| writer.place(store.pointer))?;
            self.push(increment);
            return Ok(());
        }
        let (sides, guard) = self.sides(binary);
        let symbol = self.operator(binary.operator)?.symbol;
        self.place(store.pointer)?;
        put!(self, " {symbol}= ");
        self.guarded(&sides, 1, guard).map(drop)
    }

    pub(super) fn switch(&mut self, inst: Inst, selector: Value) -> Written {
        let module = self.module;
        self.start_line();
        self.push("switch ");
        self.value(selector)?;
        self.push(" {\n");
        self.depth += 1;
        for case in module.blocks(inst) {
            let labels = module.case_selectors(case);
            self.start_line();
            if !labels.is_empty() {
                self.push("case ");
                self.separated(labels, |writer, &label| writer.value(label))?;
            }
            if module.is_default_case(case) {
                self.push(if labels.is_empty() { "default" } else { ", default" });
            }
            self.push(": {\n");
            self.block(case)?;
            self.line("}");
        }
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    pub(super) fn repeat(&mut self, the_loop: Loop, counter: Option<Inst>) -> Written {
        let Loop { inst, body, continuing, .. } = the_loop;
        let mark = self.names.enter_block();
        let statements = self.plan.statements(body);
        if let Some(Header { condition: Some(condition), update }) = self.plan.header(inst) {
            self.loop_header(counter, condition, update)?;
            self.indented(&statements[1..])?;
        } else {
            self.line("loop {");
            // A browser refuses a loop that has no way out.
            if !has_way_out(self.module, inst) {
                self.depth += 1;
                self.line("if false { break; }");
                self.depth -= 1;
            }
            self.indented(&statements)?;
            if !self.module.is_empty(continuing) {
                self.depth += 1;
                self.line("continuing {");
                self.block(continuing)?;
                self.line("}");
                self.depth -= 1;
            }
        }
        self.line("}");
        self.names.leave_block(mark);
        Ok(())
    }

    fn loop_header(
        &mut self,
        counter: Option<Inst>,
        condition: Value,
        update: Option<Inst>,
    ) -> Written {
        self.start_line();
        if let Some(update) = update {
            self.push("for (");
            if let Some(counter) = counter {
                self.simple(counter)?;
            }
            self.push("; ");
            self.value(condition)?;
            self.push("; ");
            self.simple(update)?;
            self.push(")");
        } else {
            self.push("while ");
            self.value(condition)?;
        }
        self.push(" {\n");
        Ok(())
    }
}

fn has_way_out(module: &Module, the_loop: Inst) -> bool {
    let leaves = |inst| match module.op(inst) {
        Op::Return => true,
        Op::Break | Op::BreakIf => module.break_target(inst) == Some(the_loop),
        _ => false,
    };
    module.blocks(the_loop).into_iter().any(|block| module.walk(block).any(leaves))
}
