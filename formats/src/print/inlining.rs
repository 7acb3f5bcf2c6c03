//! Deciding which instructions a text writer spells inside another's expression.
//!
//! A block is planned backwards. Each statement takes in its operands from right to left, which is
//! the reverse of the order in which they will be evaluated. An instruction can move there if no
//! instruction that it would overtake conflicts with it: a read with a write, or a write with either.

use std::iter::successors;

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
    depth: u32,
}

/// What a language lets an expression do.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Whether operands are evaluated from left to right. If not, what writes stands alone.
    pub is_ordered: bool,
    /// Whether a pointer can have a name.
    pub has_pointers: bool,
    /// Whether a builtin call or a bitcast cannot be part of an expression.
    pub needs_statement: &'a dyn Fn(Inst) -> bool,
}

/// What is planned for one instruction.
#[derive(Clone, Copy)]
struct Slot {
    placement: Placement,
    is_placed: bool,
    /// Its own, those of its short circuit, or none if it is absorbed.
    effects: Effects,
    /// In its function.
    position: u32,
    /// For an `if` that is a short circuit, and for the load of its result: that circuit's number, from 1.
    circuit: u32,
    /// For a statement of a block that is planned, the next one.
    next: Option<Inst>,
}

impl Default for Slot {
    fn default() -> Self {
        Self {
            placement: Placement::Statement,
            is_placed: false,
            effects: Effects::Pure,
            position: 0,
            circuit: 0,
            next: None,
        }
    }
}

pub struct Plan<'a> {
    pub(super) module: &'a Module,
    rules: Rules<'a>,
    /// Most modules have no attribute of precision, and need not look for one on each value.
    has_precision: bool,
    slots: Table<Inst, Slot>,
    /// Each with its `if`.
    circuits: Vec<(Inst, ShortCircuit)>,
    /// For each block, its first statement and how deep its deepest expression is.
    blocks: Table<Block, (Option<Inst>, u32)>,
    /// The instructions with effects that have no place yet, in order.
    unplaced: Vec<Inst>,
    unplaced_writes: Vec<Inst>,
    /// How deep the deepest expression of the block being planned is, so far.
    deepest: u32,
}

impl<'a> Plan<'a> {
    pub fn new(module: &'a Module, rules: Rules<'a>) -> Self {
        let mut plan = Self {
            module,
            rules,
            has_precision: module.has_precision_attributes(),
            slots: Table::new(),
            circuits: Vec::new(),
            blocks: Table::new(),
            unplaced: Vec::with_capacity(128),
            unplaced_writes: Vec::with_capacity(64),
            deepest: 0,
        };
        for function in module.functions() {
            for (position, inst) in (0..).zip(module.walk(module.body(function))) {
                plan.note(inst, position, module.op(inst).effects());
                // Each block when it ends, so after those inside it.
                if module.next(inst).is_none() {
                    plan.plan_block(module, inst);
                }
            }
        }
        plan
    }

    #[inline]
    pub fn placement(&self, inst: Inst) -> Placement {
        self.slots[inst].placement
    }

    #[inline]
    fn circuit(&self, inst: Inst) -> Option<&(Inst, ShortCircuit)> {
        self.circuits.get((self.slots[inst].circuit as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn short_circuit(&self, inst: Inst) -> Option<ShortCircuit> {
        self.circuit(inst).map(|&(_, circuit)| circuit)
    }

    /// The instruction that computes a value. For a short circuit, that is the `if`.
    #[inline]
    pub fn def(&self, value: Value) -> Option<Inst> {
        self.module.def(value).map(|def| self.circuit(def).map_or(def, |&(branch, _)| branch))
    }

    pub fn result(&self, inst: Inst) -> Option<Value> {
        self.short_circuit(inst).map(|circuit| circuit.result).or(self.module.result(inst))
    }

    /// The instruction of a value, if that is of the kind `V` and is spelled at its one use.
    pub fn inlined<V: View>(&self, value: Value) -> Option<V> {
        self.module.view(self.def(value).filter(|&def| self.placement(def) == Placement::Inline)?)
    }

    pub fn statements(&self, block: Block) -> Vec<Inst> {
        let mut statements = Vec::with_capacity(16);
        statements.extend(self.statement_iter(block));
        statements
    }

    pub(super) fn statement_iter(&self, block: Block) -> impl Iterator<Item = Inst> {
        // A variable may have been absorbed since.
        let insts = successors(self.blocks[block].0, |&inst| self.slots[inst].next);
        insts.filter(|&inst| self.placement(inst) == Placement::Statement)
    }

    /// The operation of a store that can be written `place op= rhs`.
    pub fn compound(&self, store: Store) -> Option<Binary> {
        let binary = self
            .inlined::<Binary>(store.value)
            .filter(|binary| !binary.operator.is_comparison())?;
        (self.inlined::<Load>(binary.lhs)?.pointer == store.pointer).then_some(binary)
    }

    #[inline]
    fn effects(&self, inst: Inst) -> Effects {
        self.slots[inst].effects
    }

    /// Records an instruction that has no place yet.
    #[inline]
    fn note(&mut self, inst: Inst, position: u32, effects: Effects) {
        let slot = &mut self.slots[inst];
        let effects = if slot.placement == Placement::Absorbed { Effects::Pure } else { effects };
        (slot.position, slot.effects) = (position, effects);
        if effects != Effects::Pure {
            self.unplaced.push(inst);
        }
        if effects == Effects::Writes {
            self.unplaced_writes.push(inst);
        }
    }

    fn plan_block(&mut self, module: &Module, end: Inst) {
        let block = module.block_of(end);
        self.deepest = 0;
        let mut first = None;
        for inst in successors(Some(end), |&inst| module.previous(inst)) {
            if self.placement(inst) != Placement::Statement {
                continue;
            }
            if self.must_repeat(inst) {
                self.slots[inst].placement = Placement::Repeated;
            } else {
                self.slots[inst].next = first.replace(inst);
                self.place(module, inst, inst, 0);
            }
        }
        self.blocks[block] = (first, self.deepest);
        if module.next_block(block).is_none()
            && let Some(branch) = module.owner(block).and_then(|owner| module.view::<If>(owner))
            && let Some(effects) = self.find_short_circuit(branch)
        {
            // All that is inside it has a place, so it is the last that has none.
            self.unplaced.pop();
            self.unplaced_writes.pop();
            self.note(branch.inst, self.slots[branch.inst].position, effects);
        }
    }

    #[inline]
    fn must_repeat(&self, inst: Inst) -> bool {
        let module = self.module;
        let is_part = matches!(module.op(inst), Op::Access | Op::AtByte | Op::Let);
        let Some(result) = module.result(inst).filter(|&it| is_part && module.use_count(it) > 0)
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

    /// Gives an instruction its place in a statement, and then those of its operands that can join
    /// it. Returns whether any of them writes.
    fn place(&mut self, module: &Module, inst: Inst, statement: Inst, depth: u32) -> bool {
        let slot = &mut self.slots[inst];
        slot.is_placed = true;
        let (effects, circuit) = (slot.effects, slot.circuit);
        if effects != Effects::Pure {
            while self.unplaced.pop_if(|last| self.slots[*last].is_placed).is_some() {}
        }
        if effects == Effects::Writes {
            while self.unplaced_writes.pop_if(|last| self.slots[*last].is_placed).is_some() {}
        }
        let inner =
            self.circuits.get((circuit as usize).wrapping_sub(1)).map_or(0, |it| it.1.depth);
        self.deepest = self.deepest.max(depth + inner);
        let mut operands_write = false;
        for &operand in module.operands(inst).iter().rev() {
            let Some(def) = module.def(operand) else { continue };
            let uses = module.use_count(operand);
            if uses > 2 || module.name(operand).is_some() {
                continue;
            }
            if uses == 2 && !self.shares_place(statement, inst, operand) {
                continue;
            }
            let def = self.circuit(def).map_or(def, |&(branch, _)| branch);
            // Indexing a loaded value reads like indexing the memory, which happens after the indices.
            let loads_late = operands_write && module.op(inst) == Op::Access;
            if module.block_of(def) == module.block_of(inst)
                && depth < DEEPEST_EXPRESSION
                && !loads_late
                && self.can_move(module, def)
                && (self.effects(def) != Effects::Writes
                    || self.rules.is_ordered
                    || depth == 0 && self.is_last_step(inst))
                // Only a declaration can say so.
                && !(self.has_precision && module.is_precise(operand))
            {
                self.slots[def].placement = Placement::Inline;
                operands_write |= self.place(module, def, statement, depth + 1);
            }
        }
        operands_write || effects == Effects::Writes
    }

    /// In `place op= rhs`, the load and the store share one spelling of the place.
    #[inline(never)]
    fn shares_place(&self, statement: Inst, load: Inst, pointer: Value) -> bool {
        let store = self.module.view::<Store>(statement).filter(|store| store.pointer == pointer);
        let binary = store.and_then(|store| self.compound(store));
        binary.is_some_and(|binary| self.module.def(binary.lhs) == Some(load))
    }

    /// Whether a statement evaluates one operand, and only then does anything else.
    #[inline(never)]
    fn is_last_step(&self, inst: Inst) -> bool {
        let module = self.module;
        match module.op(inst) {
            Op::Store => module.def_as::<Var>(module.operands(inst)[0]).is_some(),
            op => matches!(op, Op::Var | Op::Let | Op::Return | Op::Switch | Op::BreakIf),
        }
    }

    #[inline]
    fn can_move(&self, module: &Module, inst: Inst) -> bool {
        let Slot { is_placed, position, effects, .. } = self.slots[inst];
        let is_last =
            |stack: &[Inst]| stack.last().is_none_or(|&last| self.slots[last].position <= position);
        let is_expression = match module.op(inst) {
            Op::Var | Op::Let => false,
            Op::Builtin(_) | Op::Bitcast => !(self.rules.needs_statement)(inst),
            _ => true,
        };
        is_expression
            && !is_placed
            && (effects == Effects::Pure
                || is_last(if effects == Effects::Reads {
                    &self.unplaced_writes
                } else {
                    &self.unplaced
                }))
    }

    /// Returns its effects.
    fn find_short_circuit(&mut self, branch: If) -> Option<Effects> {
        let module = self.module;
        let only_store = |block| {
            let mut statements = self.statement_iter(block);
            let (store, end) = statements.next().zip(statements.next())?;
            if module.op(end) == Op::Exit { module.view::<Store>(store) } else { None }
        };
        let (then, otherwise) = (only_store(branch.then)?, only_store(branch.otherwise)?);
        let var = module
            .def_as::<Var>(then.pointer)
            .filter(|var| var.initializer.is_none() && !module.is_global(var.result))?;
        let is_or = module.as_literal(otherwise.value)?.as_bool()?;
        let depth = self.blocks[branch.then].1 + 1;
        let is_temporary = module.name(var.result).is_none() && module.use_count(var.result) == 3;
        if otherwise.pointer != var.result || !is_temporary || depth > DEEPEST_EXPRESSION {
            return None;
        }
        let load =
            module.uses(var.result).into_iter().find_map(|user| module.view::<Load>(user.inst))?;
        // The load must follow in the same block. Only declarations come between the two.
        let mut before =
            successors(module.previous(load.inst), |&inst| module.previous(inst)).take(8);
        before.find(|&inst| inst == branch.inst)?;

        let inner = module
            .insts(branch.then)
            .into_iter()
            .filter(|&inst| self.placement(inst) == Placement::Inline);
        let effects = inner.map(|inst| self.effects(inst)).max().unwrap_or(Effects::Pure);
        if effects == Effects::Writes && !self.rules.is_ordered {
            return None;
        }
        let (condition, rhs, result) = (branch.condition, then.value, load.result);
        self.circuits.push((branch.inst, ShortCircuit { condition, rhs, is_or, result, depth }));
        for inst in [branch.inst, load.inst] {
            self.slots[inst].circuit = self.circuits.len() as u32;
        }
        for inst in [var.inst, load.inst] {
            self.slots[inst].placement = Placement::Absorbed;
        }
        Some(effects)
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
