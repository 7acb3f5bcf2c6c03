//! Statements, in the form that the author most likely wrote: `for`, `while`, `else if`, `+=`.

use shaderpass_runtime::prelude::*;

use super::{Writer, Written};
use crate::print::inlining::is_component;
use crate::print::precedence::{Level, symbol};
use crate::print::shapes::{Header, always_returns};

impl Writer<'_> {
    /// Writes statements one level deeper. Their names stay taken until the caller frees them.
    fn indented(&mut self, statements: &[Inst]) -> Written<()> {
        self.depth += 1;
        let mut rest = statements;
        while let [inst, later @ ..] = rest {
            rest = match later {
                [next, after @ ..] if self.plan.counts(*inst, *next) => {
                    self.repeat(*next, Some(*inst)).map(|()| after)?
                }
                _ => stacker::maybe_grow(64 << 10, 1 << 20, || self.statement(*inst))
                    .map(|()| later)?,
            };
        }
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn block(&mut self, block: Block) -> Written<()> {
        let mark = self.names.enter_block();
        self.indented(&self.plan.statements(block))?;
        self.names.leave_block(mark);
        Ok(())
    }

    fn statement(&mut self, inst: Inst) -> Written<()> {
        let module = self.module;
        let operand = module.operands(inst).first().copied();
        let text = match (module.op(inst), operand) {
            (Op::If, _) if self.plan.short_circuit(inst).is_none() => return self.branch(inst),
            (Op::Loop, _) => return self.repeat(inst, None),
            (Op::Switch, Some(selector)) => return self.switch(inst, selector),
            (Op::Exit, _) => return Ok(()),
            (Op::Return, None) if module.owner(module.block_of(inst)).is_none() => return Ok(()),
            (Op::Return, Some(value)) => format!("return {}", self.value(value)?.text),
            (Op::BreakIf, Some(condition)) => format!("break if {}", self.value(condition)?.text),
            (op @ (Op::Return | Op::Break | Op::Continue | Op::Discard), _) => op.name().to_owned(),
            // WGSL cannot say so, and wants a result on every path that it sees.
            (Op::Unreachable, _) => {
                match module.function_of(inst).and_then(|function| module.result_type(function)) {
                    Some(ty)
                        if module.owner(module.block_of(inst)).is_none()
                            && !always_returns(module, module.block_of(inst)) =>
                    {
                        format!("return {}()", self.ty(ty)?)
                    }
                    _ => return Ok(()),
                }
            }
            _ => self.simple(inst)?,
        };
        self.line(text + ";");
        Ok(())
    }

    /// A statement that fits on one line, without its semicolon.
    fn simple(&mut self, inst: Inst) -> Written<String> {
        let module = self.module;
        if let Some(store) = module.view(inst) {
            return self.assignment(store);
        }
        if let Some(var) = module.view(inst) {
            return self.variable(var);
        }
        let Some(result) = self.plan.result(inst) else { return Ok(self.expression(inst)?.text) };
        let (op, ty) = (module.op(inst), module.ty(result));
        let is_unused = module.use_count(result) == 0;
        if let Some(lane) = module.view(inst).filter(|_| is_unused && is_component(module, result))
        {
            return Ok(format!("_ = {}", self.access(&lane)?.text));
        }
        let mut text = self.expression(inst)?.text;
        if is_unused && (module.name(result).is_none() || module.is_handle(ty)) {
            let may_stand_alone = matches!(op, Op::Call(_))
                || op.name().starts_with("atomic") && op != Op::Builtin(BuiltinFn::AtomicLoad);
            return Ok(if may_stand_alone { text } else { format!("_ = {text}") });
        }
        if self.renamed_results[ty] && matches!(op, Op::Builtin(_)) {
            let raw = self.names.temporary("result");
            self.line(format!("let {raw} = {text};"));
            let members: Vec<_> =
                self.names.members[ty].iter().map(|member| format!("{raw}.{member}")).collect();
            text = format!("{}({})", self.ty(ty)?, members.join(", "));
        }
        Ok(format!("let {} = {text}", self.names.declare(result, "v")))
    }

    fn variable(&mut self, var: Var) -> Written<String> {
        let rest = match (var.initializer, self.module.target(var.result)) {
            (Some(value), _) => format!(" = {}", self.value(value)?.text),
            (None, pointer) => {
                format!(": {}", self.ty(pointer.map_or(Type::INVALID, |to| to.pointee))?)
            }
        };
        Ok(format!("var {}{rest}", self.names.declare(var.result, "v")))
    }

    fn assignment(&mut self, store: Store) -> Written<String> {
        let Some(binary) = self.plan.compound(store) else {
            return Ok(format!(
                "{} = {}",
                self.place(store.pointer)?.text,
                self.value(store.value)?.text
            ));
        };
        let [place, rhs] = self.binary_operands(binary)?;
        let is_one =
            self.module.name(binary.rhs).is_none() && self.module.as_index(binary.rhs) == Some(1);
        Ok(match binary.operator {
            BinaryOp::Add if is_one => place.within(Level::Primary) + "++",
            BinaryOp::Sub if is_one => place.within(Level::Primary) + "--",
            operator => format!("{} {}= {}", place.text, symbol(operator), rhs.text),
        })
    }

    fn branch(&mut self, inst: Inst) -> Written<()> {
        let module = self.module;
        let (mut next, mut opening) = (module.view::<If>(inst), "if");
        while let Some(If { condition, then, otherwise, .. }) = next.take() {
            let is_inverted = module.is_empty(then) && !module.is_empty(otherwise);
            let test = if is_inverted { self.negated(condition)? } else { self.value(condition)? };
            self.line(format!("{opening} {} {{", test.text));
            self.block(if is_inverted { otherwise } else { then })?;
            match self.plan.else_if(otherwise) {
                _ if is_inverted || module.is_empty(otherwise) => {}
                Some(only) => (next, opening) = (Some(only), "} else if"),
                None => {
                    self.line("} else {");
                    self.block(otherwise)?;
                }
            }
        }
        self.line("}");
        Ok(())
    }

    fn switch(&mut self, inst: Inst, selector: Value) -> Written<()> {
        let module = self.module;
        let selector = self.value(selector)?.text;
        self.line(format!("switch {selector} {{"));
        self.depth += 1;
        for case in module.blocks(inst) {
            let labels =
                module.case_selectors(case).iter().map(|&label| Ok(self.value(label)?.text));
            let mut labels = labels.collect::<Written<Vec<_>>>()?;
            let keyword = if labels.is_empty() { "" } else { "case " };
            labels.extend(module.is_default_case(case).then(|| "default".to_owned()));
            self.line(format!("{keyword}{}: {{", labels.join(", ")));
            self.block(case)?;
            self.line("}");
        }
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    fn repeat(&mut self, inst: Inst, counter: Option<Inst>) -> Written<()> {
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            let mark = self.names.enter_block();
            let Some(Loop { body, continuing, .. }) = self.module.view(inst) else { return Ok(()) };
            let statements = self.plan.statements(body);
            if let Some(Header { condition: Some(condition), update }) = self.plan.header(inst) {
                let start = counter.map_or(Ok(String::new()), |counter| self.simple(counter))?;
                let condition = self.value(condition)?.text;
                let opening = match update {
                    Some(update) => {
                        format!("for ({start}; {condition}; {}) {{", self.simple(update)?)
                    }
                    None => format!("while {condition} {{"),
                };
                self.line(opening);
                self.indented(&statements[1..])?;
            } else {
                self.line("loop {");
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
        })
    }
}
