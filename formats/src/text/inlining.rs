//! Deciding which instructions a text writer spells inside another's expression.
//!
//! A block is planned backwards. Each statement takes in its operands from right to left, which is
//! the reverse of the order in which they will be evaluated. An instruction can move there if no
//! instruction that it would overtake conflicts with it: a read with a write, or a write with either.

use shaderpass_runtime::prelude::*;

/// Deeper expressions are split, for readers and for compilers that recurse on them.
const DEEPEST_EXPRESSION: u32 = 24;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Placement {
    /// A statement of its own, with a name for any result that is used.
    #[default]
    Statement,
    /// Spelled at its one use.
    Inline,
    /// An access to memory or to a resource that is spelled again at each use.
    Repeated,
    /// Part of a [`ShortCircuit`], and not spelled at all.
    Absorbed,
}

/// An `if` that only gives a variable the value of `condition && rhs` or of `!condition || rhs`.
#[derive(Clone, Copy)]
pub struct ShortCircuit {
    pub condition: Value,
    pub rhs: Value,
    pub is_or: bool,
    /// The load of the variable.
    pub result: Value,
    effects: Effects,
    depth: u32,
}

/// What a language lets an expression do.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Whether operands are evaluated from left to right. If not, what writes stands alone.
    pub is_ordered: bool,
    /// Whether a pointer can have a name.
    pub has_pointers: bool,
    /// Whether an instruction cannot be part of an expression.
    pub needs_statement: &'a dyn Fn(Inst) -> bool,
}

pub struct Plan<'a> {
    pub(super) module: &'a Module,
    rules: Rules<'a>,
    placements: Table<Inst, Placement>,
    circuits: Table<Inst, Option<ShortCircuit>>,
    /// For the result of a short circuit, its `if`.
    stand_ins: Table<Value, Option<Inst>>,
    /// For each block, how deep its deepest expression is.
    depths: Table<Block, u32>,
    /// In the block being planned: the instructions with effects that have no place yet, in order.
    unplaced: Vec<Inst>,
    unplaced_writes: Vec<Inst>,
    positions: Table<Inst, usize>,
    placed: Table<Inst, bool>,
}

impl<'a> Plan<'a> {
    pub fn new(module: &'a Module, rules: Rules<'a>) -> Self {
        let (placements, circuits, stand_ins, depths, unplaced, unplaced_writes, positions, placed) =
            Default::default();
        let mut plan = Self {
            module,
            placements,
            circuits,
            stand_ins,
            depths,
            rules,
            unplaced,
            unplaced_writes,
            positions,
            placed,
        };
        for body in module.functions().into_iter().map(|function| module.body(function)) {
            let inner: Vec<_> = module.walk(body).flat_map(|inst| module.blocks(inst)).collect();
            // Inner blocks first, since a short circuit depends on the plan of its blocks.
            inner.into_iter().rev().chain([body]).for_each(|block| plan.plan_block(block));
        }
        plan
    }

    pub fn placement(&self, inst: Inst) -> Placement {
        self.placements[inst]
    }

    pub fn short_circuit(&self, inst: Inst) -> Option<ShortCircuit> {
        self.circuits[inst]
    }

    /// The instruction that computes a value. For a short circuit, that is the `if`.
    pub fn def(&self, value: Value) -> Option<Inst> {
        self.stand_ins[value].or(self.module.def(value))
    }

    pub fn result(&self, inst: Inst) -> Option<Value> {
        self.circuits[inst].map(|circuit| circuit.result).or(self.module.result(inst))
    }

    /// The instruction of a value, if that is of the kind `V` and is spelled at its one use.
    pub fn inlined<V: View>(&self, value: Value) -> Option<V> {
        self.module.view(self.def(value).filter(|&def| self.placements[def] == Placement::Inline)?)
    }

    pub fn statements(&self, block: Block) -> Vec<Inst> {
        let mut insts = self.module.insts(block);
        insts.retain(|&inst| self.placements[inst] == Placement::Statement);
        insts
    }

    /// The operation of a store that can be written `place op= rhs`.
    pub fn compound(&self, store: Store) -> Option<Binary> {
        let binary = self
            .inlined::<Binary>(store.value)
            .filter(|binary| !binary.operator.is_comparison())?;
        (self.inlined::<Load>(binary.lhs)?.pointer == store.pointer).then_some(binary)
    }

    fn effects(&self, inst: Inst) -> Effects {
        match self.circuits[inst] {
            _ if self.placements[inst] == Placement::Absorbed => Effects::Pure,
            Some(circuit) => circuit.effects,
            None => self.module.op(inst).effects(),
        }
    }

    fn plan_block(&mut self, block: Block) {
        let insts = self.module.insts(block);
        for (position, &inst) in insts.iter().enumerate() {
            self.positions[inst] = position;
            self.module.view(inst).and_then(|branch| self.find_short_circuit(branch));
            let effects = self.effects(inst);
            self.unplaced.extend((effects != Effects::Pure).then_some(inst));
            self.unplaced_writes.extend((effects == Effects::Writes).then_some(inst));
        }
        for &inst in insts.iter().rev() {
            if self.placements[inst] != Placement::Statement {
                continue;
            }
            if self.must_repeat(inst) {
                self.placements[inst] = Placement::Repeated;
            } else {
                self.place(inst, self.module.view(inst), 0);
            }
        }
    }

    fn must_repeat(&self, inst: Inst) -> bool {
        let module = self.module;
        let Some(result) = module.result(inst).filter(|&result| module.use_count(result) > 0)
        else {
            return false;
        };
        let ty = module.ty(result);
        match module.op(inst) {
            Op::Access | Op::Let if module.is_handle(ty) => true,
            Op::Access | Op::AtByte => {
                module.as_pointer(ty).is_some()
                    && (!self.rules.has_pointers
                        || module.name(result).is_none()
                        || is_component(module, result))
            }
            _ => false,
        }
    }

    /// Gives an instruction its place, and then those of its operands that can join it. Returns
    /// whether any of them writes. `store` is the statement, if that is a store.
    fn place(&mut self, inst: Inst, store: Option<Store>, depth: u32) -> bool {
        let (module, block) = (self.module, self.module.block_of(inst));
        self.placed[inst] = true;
        for stack in [&mut self.unplaced, &mut self.unplaced_writes] {
            while stack.pop_if(|last| self.placed[*last]).is_some() {}
        }
        self.depths[block] =
            self.depths[block].max(depth + self.circuits[inst].map_or(0, |circuit| circuit.depth));
        let mut operands_write = false;
        for &operand in module.operands(inst).iter().rev() {
            let Some(def) =
                self.def(operand).filter(|&def| module.block_of(def) == block && !self.placed[def])
            else {
                continue;
            };
            // Indexing a loaded value reads like indexing the memory, which happens after the indices.
            let loads_late = operands_write && module.op(inst) == Op::Access;
            // In `place op= rhs`, the load and the store share one spelling of the place.
            let is_shared = |store: Store| {
                store.pointer == operand
                    && self
                        .compound(store)
                        .is_some_and(|binary| module.def(binary.lhs) == Some(inst))
            };
            let uses = 1 + usize::from(store.is_some_and(is_shared));
            if depth < DEEPEST_EXPRESSION
                && !loads_late
                && (self.rules.is_ordered
                    || self.effects(def) != Effects::Writes
                    || depth == 0 && self.is_last_step(inst))
                && module.use_count(operand) == uses
                && self.can_move(def, operand)
            {
                self.placements[def] = Placement::Inline;
                operands_write |= self.place(def, store, depth + 1);
            }
        }
        operands_write || self.effects(inst) == Effects::Writes
    }

    /// Whether a statement evaluates one operand, and only then does anything else.
    fn is_last_step(&self, inst: Inst) -> bool {
        let module = self.module;
        match module.op(inst) {
            Op::Store => module.def_as::<Var>(module.operands(inst)[0]).is_some(),
            op => matches!(op, Op::Var | Op::Let | Op::Return | Op::Switch | Op::BreakIf),
        }
    }

    fn can_move(&self, inst: Inst, result: Value) -> bool {
        let module = self.module;
        let is_last = |stack: &[Inst]| {
            stack.last().is_none_or(|&last| self.positions[last] <= self.positions[inst])
        };
        module.name(result).is_none()
            && !matches!(module.op(inst), Op::Var | Op::Let)
            && !(self.rules.needs_statement)(inst)
            && match self.effects(inst) {
                Effects::Pure => true,
                Effects::Reads => is_last(&self.unplaced_writes),
                _ => is_last(&self.unplaced),
            }
    }

    fn find_short_circuit(&mut self, branch: If) -> Option<()> {
        let module = self.module;
        let only_store = |block| match self.statements(block)[..] {
            [store, exit] if module.op(exit) == Op::Exit => module.view::<Store>(store),
            _ => None,
        };
        let (then, otherwise) = (only_store(branch.then)?, only_store(branch.otherwise)?);
        let var = module
            .def_as::<Var>(then.pointer)
            .filter(|var| var.initializer.is_none() && !module.is_global(var.result))?;
        let is_or = module.as_literal(otherwise.value)?.as_bool()?;
        let depth = self.depths[branch.then] + 1;
        let is_temporary = module.name(var.result).is_none() && module.use_count(var.result) == 3;
        if otherwise.pointer != var.result || !is_temporary || depth > DEEPEST_EXPRESSION {
            return None;
        }
        let load =
            module.uses(var.result).into_iter().find_map(|user| module.view::<Load>(user.inst))?;
        // The load must follow in the same block. Only declarations come between the two.
        let mut before =
            std::iter::successors(module.previous(load.inst), |&inst| module.previous(inst))
                .take(8);
        before.find(|&inst| inst == branch.inst)?;

        let inner = module
            .insts(branch.then)
            .into_iter()
            .filter(|&inst| self.placements[inst] == Placement::Inline);
        let effects = inner.map(|inst| self.effects(inst)).max().unwrap_or(Effects::Pure);
        if effects == Effects::Writes && !self.rules.is_ordered {
            return None;
        }
        let (condition, rhs, result) = (branch.condition, then.value, load.result);
        self.circuits[branch.inst] =
            Some(ShortCircuit { condition, rhs, is_or, result, effects, depth });
        self.stand_ins[result] = Some(branch.inst);
        self.placements[var.inst] = Placement::Absorbed;
        self.placements[load.inst] = Placement::Absorbed;
        Some(())
    }
}

/// Whether a value points to one lane of a vector, whose address no text format can take.
pub fn is_component(module: &Module, pointer: Value) -> bool {
    let Some(Access { base, indices, .. }) = module.def_as(pointer) else { return false };
    let step = |ty, &index| module.element_type(ty, module.as_index(index).unwrap_or(0));
    let whole = module.target(base).zip(indices.split_last());
    whole
        .and_then(|(to, (_, path))| path.iter().try_fold(to.pointee, step))
        .is_some_and(Type::is_vector)
}
