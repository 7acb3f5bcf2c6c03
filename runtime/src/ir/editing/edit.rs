//! Inserting, moving and removing instructions, and changing their operands.
//!
//! Invariant: the slot of each operand of each instruction that is not removed is in the use list
//! of its value, and no other slot is in any.

use std::iter::successors;
use std::panic::Location;

use crate::ir::storage::ids::{Run, Slot};
use crate::ir::storage::module::{BlockData, Def, InstData, SlotData, ValueData};
use crate::ir::storage::origin::History;
use crate::ir::storage::walk::Step;
use crate::ir::{
    Access, Attributes, Block, Builder, Id, Inst, Io, Module, Op, Origin, Type, Value,
};

/// A place between instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// Just before an instruction.
    Before(Inst),
    /// Just after an instruction. For a terminator, just before it.
    After(Inst),
    /// Before everything in a block.
    Start(Block),
    /// After everything in a block but its terminator.
    End(Block),
}

/// # Editing
///
/// An edit that leaves the IR invalid does not panic: the validator reports it, with the line that
/// made it. Editing something that was removed, or an operand that is not there, does panic, and a
/// pass that panics is rolled back.
impl Module {
    #[inline]
    fn link_use(&mut self, slot: Slot, value: Value) {
        self.operands[slot.index()] = value;
        let data = &mut self.values[value];
        let next = data.first_use.replace(slot);
        data.use_count += 1;
        self.slots[slot].prev = None;
        self.slots[slot].next = next;
        if let Some(next) = next {
            self.slots[next].prev = Some(slot);
        }
    }

    #[inline]
    fn unlink_use(&mut self, slot: Slot) {
        let SlotData { prev, next, .. } = self.slots[slot];
        let data = &mut self.values[self.operands[slot.index()]];
        data.use_count -= 1;
        match prev {
            Some(prev) => self.slots[prev].next = next,
            None => data.first_use = next,
        }
        if let Some(next) = next {
            self.slots[next].prev = prev;
        }
    }

    /// Gives operands new slots, and returns those.
    #[inline(always)]
    fn attach_operands(&mut self, user: Inst, operands: &[Value]) -> Run {
        let start = self.operands.len() as u32;
        for &value in operands {
            let (slot, data) = (Slot::at(self.operands.len()), &mut self.values[value]);
            let next = data.first_use.replace(slot);
            data.use_count += 1;
            self.operands.push(value);
            self.slots.push(SlotData { user, prev: None, next });
            if let Some(next) = next {
                self.slots[next].prev = Some(slot);
            }
        }
        Run { start, len: operands.len() as u32 }
    }

    fn detach_operands(&mut self, user: Inst) {
        for slot in self.insts[user].operands.range() {
            self.unlink_use(Slot::at(slot));
        }
    }

    /// The block of a position, and the instruction that comes before it there.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn resolve(&self, position: Position) -> (Block, Option<Inst>) {
        let live = |mut inst: Option<Inst>, step: fn(&InstData) -> Option<Inst>| {
            while let Some(removed) = inst.filter(|&inst| self.is_removed(inst)) {
                inst = step(&self.insts[removed]);
            }
            inst
        };
        let (block, prev) = match position {
            Position::Start(block) => (block, None),
            Position::End(block) => (block, self.blocks[block].last),
            Position::After(inst) => (self.block_of(inst), live(Some(inst), |data| data.prev)),
            Position::Before(inst) => {
                let block = self.block_of(inst);
                let next = live(Some(inst), |data| data.next);
                (block, next.map_or(self.blocks[block].last, |next| self.previous(next)))
            }
        };
        let BlockData { owner, function, .. } = self.blocks[block];
        let removed = owner.is_some_and(|owner| self.is_removed(owner))
            || function.is_some_and(|function| self.functions[function].removed);
        assert!(!removed, "cannot insert into a block that was removed");
        match prev {
            Some(last) if self.op(last).is_terminator() => (block, self.previous(last)),
            _ => (block, prev),
        }
    }

    /// Makes its neighbours lead to an instruction, and returns the next one.
    #[inline(always)]
    fn link_neighbours(
        &mut self,
        inst: Inst,
        (block, prev): (Block, Option<Inst>),
    ) -> Option<Inst> {
        let next = match prev {
            Some(prev) => self.insts[prev].next.replace(inst),
            None => self.blocks[block].first.replace(inst),
        };
        match next {
            Some(next) => self.insts[next].prev = Some(inst),
            None => self.blocks[block].last = Some(inst),
        }
        next
    }

    #[inline]
    fn unlink_inst(&mut self, inst: Inst) {
        let InstData { block, prev, next, .. } = self.insts[inst];
        match prev {
            Some(prev) => self.insts[prev].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.insts[next].prev = prev,
            None => self.blocks[block].last = prev,
        }
    }

    /// Makes an instruction as given, without looking at types.
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        place: (Block, Option<Inst>),
        op: Op,
        operands: &[Value],
        result: Option<Type>,
        origin: Origin,
    ) -> Inst {
        self.revision.touch_new();
        self.kinds[op.kind()] = Some(op);
        let inst = Inst::at(self.insts.len());
        let result =
            result.map(|ty| Value::at(self.values.push(ValueData::new(ty, Def::Result(inst)))));
        let (block, prev) = place;
        let next = self.link_neighbours(inst, place);
        let operands = self.attach_operands(inst, operands);
        self.insts.push(InstData { operands, result, prev, next, ..InstData::new(op, block) });
        self.histories.push(History::new(origin));
        if matches!(op, Op::If | Op::Loop | Op::Call(_)) {
            self.add_blocks_or_call_site(inst, op);
        }
        inst
    }

    fn add_blocks_or_call_site(&mut self, inst: Inst, op: Op) {
        if let Op::Call(callee) = op {
            let before = self.functions[callee].last_call.replace(self.call_sites.len() as u32);
            self.call_sites.push((inst, before));
        } else {
            self.add_block(inst);
            self.add_block(inst);
        }
    }

    fn add_block(&mut self, owner: Inst) -> Block {
        let function = self.function_of(owner);
        let data = BlockData { function, owner: Some(owner), ..BlockData::default() };
        let block = Block::at(self.blocks.push(data));
        let first = *self.insts[owner].first_block.get_or_insert(block);
        if let Some(last) = self.blocks[first].last_sibling.replace(block) {
            self.blocks[last].sibling = Some(block);
        }
        block
    }

    #[inline]
    #[track_caller]
    fn begin_edit(&mut self, inst: Inst) {
        self.check_live(inst);
        self.revision.touch();
        self.insts[inst].is_edited = true;
        self.histories[inst].edited_at = Some(Location::caller());
    }

    #[inline]
    #[track_caller]
    fn check_live(&self, inst: Inst) {
        if self.is_removed(inst)
            && let Some(line) = self.histories[inst].edited_at
        {
            panic!("cannot edit a `{}` that was removed at {line}", self.op(inst).name());
        }
    }

    /// Adds an empty case to a `switch`, for these constants and perhaps as the default.
    #[track_caller]
    pub fn add_case(&mut self, switch: Inst, selectors: &[Value], is_default: bool) -> Block {
        assert!(self.op(switch) == Op::Switch, "only a `switch` has cases");
        self.check_live(switch);
        self.revision.touch();
        let case = self.add_block(switch);
        self.blocks[case].selectors = Run::append(&mut self.value_lists, selectors.iter().copied());
        self.blocks[case].is_default = is_default;
        case
    }

    /// Removes an instruction, with any blocks that it owns. The validator reports any use of its
    /// result that is left.
    #[track_caller]
    pub fn remove(&mut self, inst: Inst) {
        self.begin_edit(inst);
        if self.insts[inst].first_block.is_some() {
            let inner: Vec<_> = self.child_blocks(inst).flat_map(|it| self.walk(it)).collect();
            for inst in inner {
                self.histories[inst].edited_at = Some(Location::caller());
                self.retire(inst);
            }
        }
        self.unlink_inst(inst);
        self.retire(inst);
    }

    #[inline]
    fn retire(&mut self, inst: Inst) {
        self.detach_operands(inst);
        self.insts[inst].removed = true;
    }

    /// Whether an instruction only computes a value, and nothing needs that value.
    #[inline]
    pub(crate) fn is_unused(&self, inst: Inst) -> bool {
        let unused = |value| self.use_count(value) == 0 && !self.pinned.contains(&value);
        self.result(inst).is_some_and(unused)
            && !self.is_removed(inst)
            && self.op(inst).is_expression()
    }

    /// Removes the instruction that computes a value if it has no effects and no uses, and then
    /// likewise those that compute its operands. Variables and overrides stay.
    #[track_caller]
    pub fn remove_if_unused(&mut self, value: Value) {
        let (mut pending, mut next) = (smallvec::SmallVec::<[Value; 8]>::new(), Some(value));
        while let Some(value) = next {
            if let Some(inst) = self.def(value).filter(|&inst| self.is_unused(inst)) {
                self.remove(inst);
                for &operand in self.operands(inst) {
                    if self.use_count(operand) == 0 {
                        pending.push(operand);
                    }
                }
            }
            next = pending.pop();
        }
    }

    /// Moves an instruction, with any blocks that it owns.
    #[track_caller]
    pub fn move_to(&mut self, inst: Inst, position: Position) {
        self.check_live(inst);
        let (block, prev) = self.resolve(position);
        if prev == Some(inst) || (block, prev) == (self.block_of(inst), self.previous(inst)) {
            return;
        }
        let steps = self.child_blocks(inst).flat_map(|child| self.steps(child));
        let inner: Vec<_> = steps
            .filter_map(|step| if let Step::Enter(inner) = step { Some(inner) } else { None })
            .collect();
        assert!(!inner.contains(&block), "cannot move an instruction into its own block");
        self.begin_edit(inst);
        self.unlink_inst(inst);
        let next = self.link_neighbours(inst, (block, prev));
        let data = &mut self.insts[inst];
        (data.block, data.prev, data.next) = (block, prev, next);
        for inner in inner {
            self.blocks[inner].function = self.blocks[block].function;
        }
    }

    /// Changes one operand.
    #[track_caller]
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        if self.operand(inst, index) != value {
            self.begin_edit(inst);
            let slot = Slot::at(self.insts[inst].operands.start as usize + index);
            self.unlink_use(slot);
            self.link_use(slot, value);
        }
    }

    #[track_caller]
    pub(crate) fn operand(&self, inst: Inst, index: usize) -> Value {
        match self.operands(inst).get(index) {
            Some(&value) => value,
            None => panic!("this `{}` has no operand {index}", self.op(inst).name()),
        }
    }

    /// Adds an operand after the others, such as an argument for a new parameter.
    #[track_caller]
    pub fn push_operand(&mut self, inst: Inst, value: Value) {
        self.insert_operand(inst, self.operands(inst).len(), value);
    }

    #[track_caller]
    pub(super) fn insert_operand(&mut self, inst: Inst, index: usize, value: Value) {
        self.begin_edit(inst);
        let mut operands = self.operands(inst).to_vec();
        operands.insert(index, value);
        self.detach_operands(inst);
        self.insts[inst].operands = self.attach_operands(inst, &operands);
    }

    /// Removes an operand, if the instruction has it.
    #[track_caller]
    pub(crate) fn remove_operand(&mut self, inst: Inst, index: usize) {
        self.begin_edit(inst);
        self.detach_operands(inst);
        let run = &mut self.insts[inst].operands;
        if index < run.len as usize {
            self.operands[run.range()][index..].rotate_left(1);
            run.len -= 1;
        }
        for slot in run.range() {
            self.link_use(Slot::at(slot), self.operands[slot]);
        }
    }

    /// Replaces an operand by what `wrap` builds from it, just before the instruction.
    #[track_caller]
    pub fn wrap_operand(
        &mut self,
        inst: Inst,
        index: usize,
        wrap: impl FnOnce(&Builder<'_>, Value) -> Value,
    ) {
        let old = self.operand(inst, index);
        let new = wrap(&self.before(inst), old);
        self.set_operand(inst, index, new);
    }

    /// Makes every use of `old` use `new`, other than by the instruction that computes `new`.
    #[track_caller]
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let own = self.def(new);
        self.replace_uses_where(old, new, |inst| Some(inst) != own);
    }

    /// [`replace_uses`](Self::replace_uses), for a value that may turn out to be a constant. An
    /// index out of range is allowed only until then, so it is clamped, as by `clamp_indices`.
    #[track_caller]
    pub fn substitute(&mut self, old: Value, new: Value) {
        let is_integer = self.as_literal(new).is_some_and(|it| it.as_int().is_some());
        let users = if is_integer { self.uses(old) } else { Vec::new() };
        self.replace_uses(old, new);
        for user in users {
            self.clamp_constant_indices(user.inst);
        }
    }

    #[track_caller]
    pub(in crate::ir) fn clamp_constant_indices(&mut self, inst: Inst) {
        let Some(Access { base, indices, .. }) = self.view(inst) else { return };
        let mut ty = self.target(base).map_or(self.ty(base), |to| to.pointee);
        for (position, index) in (1..).zip(indices) {
            let last = self.element_count(ty).unwrap_or(u32::MAX).saturating_sub(1);
            let known = self.as_literal(index).and_then(|it| it.as_int()).unwrap_or(0);
            let clamped = (known as u32).min(last);
            if known != clamped.into() {
                let index = self.constant(clamped);
                self.set_operand(inst, position, index);
            }
            ty = self.element_type(ty, clamped).unwrap_or(Type::INVALID);
        }
    }

    #[track_caller]
    pub(crate) fn replace_uses_where(
        &mut self,
        old: Value,
        new: Value,
        test: impl Fn(Inst) -> bool,
    ) {
        if old == new {
            return;
        }
        // Oldest first, so that they keep their order.
        let mut next = successors(self.values[old].first_use, |&slot| self.slots[slot].next).last();
        while let Some(slot) = next {
            let SlotData { user, prev, .. } = self.slots[slot];
            if test(user) {
                self.begin_edit(user);
                self.unlink_use(slot);
                self.link_use(slot, new);
            }
            next = prev;
        }
        if !self.pinned.is_empty() && self.pinned.remove(&old) {
            self.revision.touch();
            self.pinned.insert(new);
            self.resize_arrays(old, new);
            for function in self.functions() {
                for extent in self.functions[function].workgroup_size.iter_mut().flatten() {
                    if *extent == old {
                        *extent = new;
                    }
                }
            }
        }
    }

    /// Names a parameter or a result. An empty name removes it. An interned constant is shared by
    /// the whole module, so it takes no name: see [`add_named_constant`](Self::add_named_constant).
    pub fn set_name(&mut self, value: Value, name: &str) {
        let symbol = match self.values[value].def {
            Def::Constant(_) => return,
            Def::Named(_) if name.is_empty() => return,
            _ if name.is_empty() => None,
            Def::Named(_) => Some(self.symbols.declare(name)),
            _ if self.is_global(value) => Some(self.symbols.declare(name)),
            _ => Some(self.symbols.intern(name)),
        };
        if self.def(value).is_some_and(|inst| inst.index() >= self.revision.first_new) {
            self.values[value].name = symbol;
            self.revision.touch_new();
        } else {
            self.revision.set(&mut self.values[value].name, symbol);
        }
    }

    /// Moves the name of a result to a result that has none. Otherwise it does nothing.
    pub fn move_name(&mut self, from: Value, to: Value) {
        if self.def(from).is_some() && self.def(to).is_some() && self.values[to].name.is_none() {
            let name = self.values[from].name.take();
            self.revision.set(&mut self.values[to].name, name);
        }
    }

    /// Sets the IO attributes of an entry point's parameter, or of an input or output variable.
    pub fn set_io(&mut self, value: Value, io: Io) {
        self.edit_attributes(value, |attributes| attributes.io = io);
    }

    /// Changes the attributes of a parameter, a module-scope variable or an override.
    pub fn edit_attributes(&mut self, value: Value, edit: impl FnOnce(&mut Attributes)) {
        let mut attributes = self.attributes(value);
        edit(&mut attributes);
        if attributes != self.attributes(value) {
            self.revision.touch();
            self.attributes.insert(value, attributes);
        }
    }
}
