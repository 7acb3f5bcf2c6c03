//! The rules of instructions: scopes, terminators and exits, use lists and types.

use rustc_hash::FxHashSet;

use super::types::TypeFaults;
use super::{Checked, declarations, ensure, function_fault, inst_fault};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Block, Def, Effects, Fault, Function, Id, Inst, Module, Op, Slot, Stage, Step, Type, Typing,
    Value,
};
use crate::limits::NESTING;

/// A block that the walk is in.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// How many values were defined when it began.
    start: usize,
    /// How many blocks of the function it is inside.
    depth: usize,
    can_break: bool,
    /// The depth of the loop body that `continue` leaves.
    loop_body: Option<usize>,
    in_continuing: bool,
    /// In a loop body: how many values were defined at its first `continue`.
    before_continue: Option<usize>,
}

pub(super) struct Walker<'a> {
    module: &'a Module,
    types: &'a TypeFaults<'a>,
    visible: Vec<bool>,
    /// The visible values of the function, oldest first.
    defined: Vec<Value>,
    scopes: Vec<Scope>,
    /// The instructions before this position need not be typed again, unless they were edited.
    well_typed: usize,
    /// The instructions that only one stage may run.
    pub staged: Vec<(Inst, Stage)>,
}

impl<'a> Walker<'a> {
    pub fn new(module: &'a Module, types: &'a TypeFaults<'a>) -> Self {
        let visible = vec![false; module.values.len()];
        let defined = Vec::with_capacity(module.values.len());
        // A type can go bad without an edit to what has it, when the override of its length goes.
        let well_typed = if types.has_faults() { 0 } else { module.revision.well_typed };
        Self {
            module,
            types,
            visible,
            defined,
            well_typed,
            scopes: Vec::with_capacity(8),
            staged: Vec::new(),
        }
    }

    pub fn check_root(&mut self) -> Checked {
        let module = self.module;
        for inst in module.block_iter(module.root()) {
            let checked =
                self.check_global(inst).and_then(|()| self.check_inst(module, inst, None));
            checked.map_err(|fault| inst_fault(module, inst, fault))?;
        }
        self.defined.clear();
        Ok(())
    }

    fn check_global(&self, inst: Inst) -> Result<(), Fault> {
        let module = self.module;
        ensure!(
            module.op(inst).effects() == Effects::Pure,
            "the root block holds only declarations and pure expressions"
        );
        let is_var =
            |&operand: &Value| module.def(operand).is_some_and(|def| module.op(def) == Op::Var);
        match module.operands(inst).iter().position(is_var) {
            Some(index) => Err(Fault::at(index, "the root block cannot use a variable")),
            None => Ok(()),
        }
    }

    pub fn check_function(&mut self, function: Function) -> Checked {
        let module = self.module;
        for &param in module.param_slice(function) {
            self.define(param);
        }
        let mut next = Some(Step::Enter(module.body(function)));
        while let Some(mut step) = next {
            match step {
                Step::Enter(block) => self.enter(block),
                Step::Inst(first) => step = Step::Inst(self.check_run(module, first, function)?),
                Step::Leave(block) if module.terminator(block).is_some() => self.leave(block),
                Step::Leave(block) => {
                    return Err(match (module.blocks[block].last, module.owner(block)) {
                        (Some(last), _) => {
                            module.diagnose(last, "the block ends here, without a terminator")
                        }
                        (_, Some(owner)) => inst_fault(
                            module,
                            owner,
                            Fault::new("one of its blocks has no terminator"),
                        ),
                        _ => function_fault(module, function, "its body has no terminator"),
                    });
                }
            }
            next = module.step_after(step, module.body(function));
        }
        self.hide_from(0);
        Ok(())
    }

    /// Checks instructions up to one that has blocks or ends its own, and returns that one.
    #[inline(never)]
    fn check_run(
        &mut self,
        module: &Module,
        mut inst: Inst,
        function: Function,
    ) -> Result<Inst, Diagnostic> {
        loop {
            let data = &module.insts[inst];
            let mut checked = self.check_inst(module, inst, Some(function));
            // Only these have a rule for their place.
            if data.result.is_none() && data.op != Op::Store
                || matches!(data.op, Op::Builtin(_) | Op::Override)
            {
                checked = checked.and_then(|()| self.check_flow(inst));
            }
            checked.map_err(|fault| inst_fault(module, inst, fault))?;
            match data.next {
                Some(next) if data.first_block.is_none() => inst = next,
                _ => return Ok(inst),
            }
        }
    }

    #[inline]
    fn define(&mut self, value: Value) {
        self.visible[value.index()] = true;
        self.defined.push(value);
    }

    fn hide_from(&mut self, count: usize) {
        for value in self.defined.drain(count..) {
            self.visible[value.index()] = false;
        }
    }

    /// What owns a block, and whether the block is the owner's last.
    fn role(&self, block: Block) -> (Option<Op>, bool) {
        (
            self.module.owner(block).map(|owner| self.module.op(owner)),
            self.module.blocks[block].sibling.is_none(),
        )
    }

    fn enter(&mut self, block: Block) {
        let outer = self.scopes.last().copied().unwrap_or_default();
        let depth = outer.depth + usize::from(!self.scopes.is_empty());
        let inner = Scope { start: self.defined.len(), depth, before_continue: None, ..outer };
        let scope = match self.role(block) {
            (Some(Op::Loop), false) => {
                Scope { can_break: true, loop_body: Some(self.scopes.len()), ..inner }
            }
            (Some(Op::Loop), true) => Scope {
                can_break: false,
                loop_body: None,
                in_continuing: true,
                depth: outer.depth,
                ..inner
            },
            (Some(Op::Switch), _) => Scope { can_break: true, ..inner },
            _ => inner,
        };
        self.scopes.push(scope);
    }

    /// A loop's body stays open through its continuing block, as far as no `continue` skips it.
    fn leave(&mut self, block: Block) {
        let scope = match self.role(block) {
            (Some(Op::Loop), false) => {
                let skippable = self.scopes.last().and_then(|body| body.before_continue);
                return self.hide_from(skippable.unwrap_or(self.defined.len()));
            }
            (Some(Op::Loop), true) => self.scopes.pop().and(self.scopes.pop()),
            _ => self.scopes.pop(),
        };
        self.hide_from(scope.map_or(0, |scope| scope.start));
    }

    #[inline(always)]
    fn check_inst(
        &mut self,
        module: &Module,
        inst: Inst,
        function: Option<Function>,
    ) -> Result<(), Fault> {
        let (data, operands) = (&module.insts[inst], module.operands(inst));
        for (index, &operand) in operands.iter().enumerate() {
            if !self.visible[operand.index()] || !is_linked(module, inst, index) {
                self.check_unseen(inst, index)?;
            }
        }
        let is_well_typed = inst.index() < self.well_typed
            && !data.is_edited
            && function.is_some()
            && !matches!(data.op, Op::Call(_) | Op::Return);
        if !is_well_typed {
            let declared = data.result.map(|result| module.ty(result));
            self.check_typing(inst, data.op, Typing { module, operands, declared, function })?;
        }
        if let Some(result) = data.result {
            self.define(result);
        }
        Ok(())
    }

    #[inline(always)]
    fn check_typing(&self, inst: Inst, op: Op, typing: Typing<'_>) -> Result<(), Fault> {
        let Typing { module, declared, .. } = typing;
        if let Op::Call(callee) = op {
            ensure!(
                !module.functions[callee].removed,
                "`{}` was removed",
                module.function_name(callee)
            );
            ensure!(module.stage(callee).is_none(), "an entry point cannot be called");
        }
        if !typing.infer(op)?.is(module, declared) {
            return Err(misdeclared(module, inst));
        }
        declared.map_or(Ok(()), |ty| self.types.check(ty))?;
        if op == Op::Var
            && let Some(var) = module.view(inst)
        {
            declarations::check_var(module, var)?;
        }
        Ok(())
    }

    /// An operand that is not visible can only be a constant, which then stays visible.
    #[inline(never)]
    fn check_unseen(&mut self, inst: Inst, index: usize) -> Result<(), Fault> {
        let (module, operand) = (self.module, self.module.operand(inst, index));

        let problem = match module.values[operand].def {
            _ if !is_linked(module, inst, index) => "is missing from its value's use list",
            Def::Constant(_) | Def::Named(_) => {
                self.visible[operand.index()] = true;
                return self.types.check(module.ty(operand)).map_err(|it| Fault::at(index, it));
            }
            Def::Result(def) if module.is_removed(def) => "was removed",
            Def::Result(def) if module.function_of(def) == module.function_of(inst) => {
                "is not defined on every path to here"
            }
            Def::Result(_) | Def::Param(_) => "belongs to another function",
        };
        Err(Fault::at(index, format!("operand {index} {problem}")))
    }

    fn check_flow(&mut self, inst: Inst) -> Result<(), Fault> {
        let module = self.module;
        let op = module.op(inst);
        let scope = || self.scopes.last().copied().unwrap_or_default();
        ensure!(
            !op.is_terminator() || module.next(inst).is_none(),
            "a terminator must be last in its block"
        );
        match op {
            Op::If | Op::Loop | Op::Switch if scope().depth >= NESTING => {
                return Err(Fault::new(format!("blocks nest deeper than the limit of {NESTING}")));
            }
            Op::Override => return Err(Fault::new("an override belongs in the root block")),
            Op::Discard => self.staged.push((inst, Stage::Fragment)),
            Op::Builtin(function) => {
                self.staged.extend(function.signature().stage.map(|stage| (inst, stage)))
            }
            Op::Switch => self.check_cases(inst)?,
            Op::Exit => {
                ensure!(self.scopes.len() > 1, "a function's body ends in `return`");
            }
            Op::Return => {
                ensure!(!scope().in_continuing, "a continuing block cannot return");
            }
            Op::Break => {
                ensure!(scope().can_break, "it is in no loop body or switch");
            }
            Op::BreakIf => {
                ensure!(
                    self.role(module.block_of(inst)) == (Some(Op::Loop), true),
                    "it can only end a continuing block"
                );
            }
            Op::Continue => {
                let body = scope().loop_body.ok_or_else(|| Fault::new("it is in no loop body"))?;
                let count =
                    self.scopes.get(body + 1).map_or(self.defined.len(), |nested| nested.start);
                self.scopes[body].before_continue.get_or_insert(count);
            }
            _ => {}
        }
        Ok(())
    }

    fn check_cases(&self, switch: Inst) -> Result<(), Fault> {
        let module = self.module;
        let ty = module.ty(module.operand(switch, 0));
        let (mut seen, mut defaults) = (FxHashSet::default(), 0);
        for case in module.child_blocks(switch) {
            let selectors = module.case_selectors(case);
            defaults += usize::from(module.is_default_case(case));
            ensure!(
                !selectors.is_empty() || module.is_default_case(case),
                "a case has no selector"
            );
            for &selector in selectors {
                let (Some(literal), true) =
                    (module.as_literal(selector), module.ty(selector) == ty)
                else {
                    return Err(Fault::new(format!(
                        "each selector must be a `{}` constant",
                        module.type_name(ty)
                    )));
                };
                ensure!(seen.insert(literal), "two cases have the selector {literal}");
            }
        }
        ensure!(defaults == 1, "it needs one default case, but has {defaults}");
        Ok(())
    }
}

/// Whether an operand is in the use list of its value. No method of the module can break that, so
/// only a debug build looks.
#[inline(always)]
fn is_linked(module: &Module, inst: Inst, index: usize) -> bool {
    if !cfg!(debug_assertions) {
        return true;
    }
    let slot = Slot::at(module.insts[inst].operands.start as usize + index);
    let link = module.slots[slot];
    let leads_here = match link.prev {
        Some(prev) => module.slots[prev].next,
        None => module.values[module.operand(inst, index)].first_use,
    };
    link.user == inst && leads_here == Some(slot)
}

#[cold]
fn misdeclared(module: &Module, inst: Inst) -> Fault {
    let declared = module.result(inst).map(|result| module.ty(result));
    let (operands, function) = (module.operands(inst), module.function_of(inst));
    let inferred = match (Typing { module, operands, declared, function }).infer(module.op(inst)) {
        Ok(inferred) => inferred,
        Err(fault) => return fault,
    };
    // Naming the right type may need it interned.
    let mut scratch = module.clone();
    let describe = |module: &Module, ty: Option<Type>| {
        ty.map_or("no result".into(), |ty| format!("a `{}`", module.type_name(ty)))
    };
    let right = inferred.intern(&mut scratch);
    Fault::new(format!(
        "it gives {}, but is declared with {}",
        describe(&scratch, right),
        describe(module, declared)
    ))
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use crate::prelude::*;

    #[test]
    fn an_operand_missing_from_its_use_list_is_refused() {
        let mut module: Module = "sir 1\nfn f(%x: f32) -> f32 { return %x }".parse().unwrap();
        let x = module.params(module.functions()[0])[0];
        module.values[x].first_use = None;
        module.revision.touch();
        let error = module.validate().unwrap_err();
        assert_eq!(
            error.message(),
            "invalid `return`: operand 0 is missing from its value's use list"
        );
    }
}
