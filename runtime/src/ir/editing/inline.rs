//! Copying the body of a function: into another, or in place of a call.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Call, Function, Inst, Module, Op, Position, Value};

impl Module {
    /// Appends a copy of the body of one function to that of another, with these values for its
    /// parameters.
    ///
    /// # Panics
    /// If the two are the same.
    #[track_caller]
    pub fn copy_body(&mut self, from: Function, to: Function, arguments: &[Value]) {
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
        let mut values: FxHashMap<_, _> =
            self.params(from).into_iter().zip(arguments.iter().copied()).collect();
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
            self.substitute(old, new);
            self.move_name(old, new);
        }
        self.remove(call);
        copies.retain(|&copy| matches!(self.op(copy), Op::Call(_)));
        copies
    }

    /// Turns returns into breaks. Where one must leave inner loops and switches, a flag takes it on.
    fn break_from(&mut self, wrapper: Inst, exits: &[Inst], slot: Option<Value>) {
        let (mut flag, mut is_checked) = (None, rustc_hash::FxHashSet::default());
        for &exit in exits {
            let (block, value) = (self.block_of(exit), self.operands(exit).first().copied());
            let crossed: Vec<_> = self
                .owners(exit)
                .take_while(|&it| it != wrapper)
                .filter(|&it| self.op(it) != Op::If)
                .collect();
            self.remove(exit);
            let b = self.at_end(block);
            slot.zip(value).into_iter().for_each(|(slot, value)| b.store(slot, value));
            if !crossed.is_empty() {
                let flag =
                    *flag.get_or_insert_with(|| b.before(wrapper, || b.var("returned", false)));
                b.store(flag, true);
                for inner in crossed.into_iter().take_while(|&inner| is_checked.insert(inner)) {
                    b.at(Position::After(inner), || b.if_then(b.load(flag), || b.break_()));
                }
            }
            b.break_();
        }
    }
}
