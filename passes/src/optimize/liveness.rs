//! Which instructions and parameters a shader's results depend on.

use shaderpass::prelude::*;

use super::interface::{is_interface, is_mention};

/// Everything starts dead. What has an effect outside the shader is live, and so is all it needs.
pub struct Liveness<'a> {
    module: &'a Module,
    pub insts: Table<Inst, bool>,
    pub params: Table<Value, bool>,
    /// What becomes live with an instruction: the stores to a variable, the jumps out of a loop.
    followers: Table<Inst, Vec<Inst>>,
    /// The functions whose every call must stay.
    has_effects: Table<Function, bool>,
    /// The functions of which some call stays.
    is_called: Table<Function, bool>,
    positions: Table<Value, Option<(Function, usize)>>,
    /// Each with whether it counts as an effect of its function.
    pending: Vec<(Inst, bool)>,
}

impl<'a> Liveness<'a> {
    /// `roots` are the functions that are called from outside.
    pub fn new(module: &'a Module, roots: &[Function], keeps_resources: bool) -> Self {
        let mut it = Self {
            module,
            insts: Table::new(),
            params: Table::new(),
            followers: Table::new(),
            has_effects: Table::new(),
            is_called: Table::new(),
            positions: Table::new(),
            pending: Vec::new(),
        };
        for function in module.functions() {
            for (index, param) in module.params(function).into_iter().enumerate() {
                it.positions[param] = Some((function, index));
            }
            for inst in module.walk(module.body(function)) {
                it.classify(inst, keeps_resources);
            }
            it.keep_endless_loops(function);
        }
        for inst in module.insts(module.root()) {
            let is_kept = |value| {
                let is_io = module.target(value).is_some_and(|to| {
                    matches!(to.space, AddressSpace::Input | AddressSpace::Output)
                });
                is_interface(module, value) && (keeps_resources || is_io)
            };
            // The other expressions go once nothing uses them, since a type may.
            if module.op(inst) != Op::Var || module.result(inst).is_some_and(is_kept) {
                it.pending.push((inst, false));
            }
        }
        for &root in roots {
            it.call(root);
            for param in module.params(root) {
                it.need(param);
            }
        }
        while let Some((inst, is_effect)) = it.pending.pop() {
            it.visit(inst, is_effect);
        }
        it
    }

    fn classify(&mut self, inst: Inst, keeps_resources: bool) {
        let module = self.module;
        let leader = match module.op(inst) {
            Op::Break | Op::BreakIf => module.break_target(inst),
            Op::Continue => module.owners(inst).find(|&owner| module.op(owner) == Op::Loop),
            Op::Store => {
                let (root, _) = module.access_path(module.operands(inst)[0]);
                let var = module.def_as::<Var>(root).map(|var| var.inst);
                if is_interface(module, root) { None } else { var }
            }
            Op::Let if keeps_resources && is_mention(module, inst) => None,
            Op::Discard | Op::DebugPrintf(_) => None,
            Op::Builtin(function) if function.effects() == Effects::Writes => None,
            _ => return,
        };
        match leader {
            Some(leader) => self.followers[leader].push(inst),
            None => self.pending.push((inst, true)),
        }
    }

    /// What follows one may be `unreachable`.
    fn keep_endless_loops(&mut self, function: Function) {
        let module = self.module;
        for inst in module.walk(module.body(function)).filter(|&it| module.op(it) == Op::Loop) {
            if self.followers[inst].iter().all(|&jump| module.op(jump) == Op::Continue) {
                self.pending.push((inst, true));
            }
        }
    }

    fn visit(&mut self, inst: Inst, is_effect: bool) {
        let module = self.module;
        if let Some(function) =
            module.function_of(inst).filter(|&it| is_effect && !self.has_effects[it])
        {
            self.has_effects[function] = true;
            self.pending.extend(module.calls_to(function).into_iter().map(|call| (call, true)));
        }
        if std::mem::replace(&mut self.insts[inst], true) {
            return;
        }
        self.pending.extend(module.owner(module.block_of(inst)).map(|owner| (owner, false)));
        let is_global = module.function_of(inst).is_none();
        self.pending.extend(self.followers[inst].iter().map(|&follower| (follower, is_global)));
        let Op::Call(callee) = module.op(inst) else {
            for &operand in module.operands(inst) {
                self.need(operand);
            }
            return;
        };
        self.call(callee);
        for (param, &argument) in module.params(callee).into_iter().zip(module.operands(inst)) {
            if self.params[param] {
                self.need(argument);
            }
        }
    }

    fn call(&mut self, function: Function) {
        if !std::mem::replace(&mut self.is_called[function], true) {
            self.pending.extend(self.module.returns(function).into_iter().map(|it| (it, false)));
        }
    }

    fn need(&mut self, value: Value) {
        let (module, mut params) = (self.module, Vec::new());
        let mut next = Some(value);
        while let Some(value) = next.take().or_else(|| params.pop()) {
            self.pending
                .extend(module.def(value).filter(|&def| !self.insts[def]).map(|def| (def, false)));
            if let Some((function, index)) = self.positions[value]
                && !self.params[value]
            {
                self.params[value] = true;
                let calls = module.calls_to(function).into_iter().filter(|&call| self.insts[call]);
                params.extend(calls.map(|call| module.operands(call)[index]));
            }
        }
    }

    pub fn is_called(&self, function: Function) -> bool {
        self.is_called[function]
    }
}
