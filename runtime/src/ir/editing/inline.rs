//! Copying the body of a function: into another, or in place of a call.

mod leave;

use rustc_hash::FxHashMap;

use crate::ir::{Block, Call, Function, Inst, Module, Op, Position, Value};

impl Module {
    /// Appends a copy of the body of one function to that of another, with these values for its
    /// parameters.
    ///
    /// # Panics
    /// If the two are the same, or one belongs to another module.
    #[track_caller]
    pub fn copy_body(&mut self, from: Function, to: Function, arguments: &[Value]) {
        self.check_is_own(from);
        self.check_function(to);
        self.copy_to(from, (self.body(to), self.blocks[self.body(to)].last), arguments);
    }

    /// Returns the new instructions, in program order.
    #[track_caller]
    fn copy_to(
        &mut self,
        from: Function,
        place: (Block, Option<Inst>),
        arguments: &[Value],
    ) -> Vec<Inst> {
        assert!(self.blocks[place.0].function != Some(from), "cannot copy a body into itself");
        self.revision.touch();
        let mut values = FxHashMap::default();
        for (param, &argument) in self.params(from).into_iter().zip(arguments) {
            self.keep_precise(param, argument);
            values.insert(param, argument);
        }
        let mut places = FxHashMap::from_iter([(self.body(from), place)]);
        let (mut insts, mut operands) =
            (self.walk(self.body(from)).collect::<Vec<_>>(), Vec::new());
        for slot in &mut insts {
            let (inst, block, result) = (*slot, self.block_of(*slot), self.result(*slot));
            operands.clear();
            operands.extend(self.operands(inst).iter().map(|old| *values.get(old).unwrap_or(old)));
            let ty = result.map(|old| self.ty(old));
            let copy = self.insert(places[&block], self.op(inst), &operands, ty, self.origin(inst));
            places.entry(block).and_modify(|place| place.1 = Some(copy));
            if let Some((old, new)) = result.zip(self.result(copy)) {
                self.values[new].name = self.values[old].name;
                self.copy_precision(old, new);
                values.insert(old, new);
            }
            if self.op(inst) == Op::Switch {
                for case in self.blocks(inst) {
                    let selectors = self.case_selectors(case).to_vec();
                    self.add_case(copy, &selectors, self.is_default_case(case));
                }
            }
            places.extend(
                self.child_blocks(inst).zip(self.child_blocks(copy).map(|new| (new, None))),
            );
            self.clamp_constant_indices(copy);
            *slot = copy;
        }
        insts
    }

    /// Replaces a call by a copy of the function's body, and returns the calls in that copy. If the
    /// function can return early, the copy goes in a `switch` with one case, which its returns leave.
    ///
    /// # Panics
    /// If the instruction is not a call, or calls its own function.
    #[track_caller]
    pub fn inline_call(&mut self, call: Inst) -> Vec<Inst> {
        let Call { callee, args, result, .. } =
            self.view(call).expect("only a call can be inlined");
        let returns = self.returns(callee);
        let is_straight = matches!(returns[..], [only] if self.block_of(only) == self.body(callee));
        let (mut place, mut wrapper, mut slot) = (self.resolve(Position::Before(call)), None, None);
        if !is_straight {
            let b = self.before(call);
            slot = result.map(|result| b.zeroed_var("result", b.ty(result)));
            let switch = b.emit(Op::Switch, &[b.operand(0_u32)], None);
            (place, wrapper) = ((b.add_case(switch, &[], true), None), Some(switch));
        }
        let mut copies = self.copy_to(callee, place, &args);
        let exits: Vec<_> =
            copies.iter().copied().filter(|&it| self.op(it) == Op::Return).collect();
        let value = match wrapper {
            Some(wrapper) => {
                self.break_from(wrapper, &exits, slot);
                slot.map(|slot| self.before(call).load(slot))
            }
            None => {
                let value = self.operands(exits[0]).first().copied();
                self.remove(exits[0]);
                value
            }
        };
        if let Some((old, new)) = result.zip(value) {
            self.keep_precise(old, new);
            self.substitute(old, new);
            self.move_name(old, new);
        }
        self.remove(call);
        copies.retain(|&copy| matches!(self.op(copy), Op::Call(_)));
        copies
    }

    /// Turns returns into jumps out of the wrapper, which first store their value in the slot.
    fn break_from(&mut self, wrapper: Inst, exits: &[Inst], slot: Option<Value>) {
        let mut blocks = Vec::new();
        for &exit in exits {
            if let (Some(slot), Some(&value)) = (slot, self.operands(exit).first()) {
                self.before(exit).store(slot, value);
            }
            blocks.push(self.block_of(exit));
            self.remove(exit);
        }
        self.leave(wrapper, &blocks, "returned", None);
    }

    /// Makes the value that takes the place of a `precise` one precise too. Relaxed precision is
    /// not passed on, since the value may have other users.
    fn keep_precise(&mut self, old: Value, new: Value) {
        if self.is_precise(old) && !self.is_constant(new) && !self.is_global(new) {
            self.edit_attributes(new, |attributes| attributes.precise = true);
        }
    }
}
