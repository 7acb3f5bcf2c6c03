//! Reading values, instructions and blocks.

use std::iter::{once, successors};

use super::ids::Slot;
use super::module::Def;
use crate::ir::{
    Attributes, Block, Function, Id, Inst, Loop, Module, Op, Pointer, Type, Value, View,
};

/// One place where a value is an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The instruction that uses the value.
    pub inst: Inst,
    /// Which of its operands the value is.
    pub index: usize,
}

/// # Values, instructions and blocks
///
/// Queries that return a `Vec` can be looped over while the module is edited.
impl Module {
    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The name of a value. Names need not be distinct: writers add a suffix where they must.
    #[inline]
    pub fn name(&self, value: Value) -> Option<&str> {
        self.values[value].name.map(|name| self.symbols.get(name))
    }

    /// The attributes of a parameter, a module-scope variable or an override.
    #[inline]
    pub fn attributes(&self, value: Value) -> Attributes {
        self.attributes.get(&value).copied().unwrap_or_default()
    }

    /// The instruction whose result a value is. Constants and parameters have none.
    #[inline]
    pub fn def(&self, value: Value) -> Option<Inst> {
        match self.values[value].def {
            Def::Result(inst) => Some(inst),
            _ => None,
        }
    }

    /// The instruction whose result a value is, if it is of the kind `V`.
    #[inline]
    pub fn def_as<V: View>(&self, value: Value) -> Option<V> {
        self.view(self.def(value)?)
    }

    /// Whether a value is the result of an instruction in the root block.
    #[inline]
    pub fn is_global(&self, value: Value) -> bool {
        self.def(value).is_some_and(|inst| self.block_of(inst) == self.root())
    }

    /// What a value is part of, through any chain of `access` and `let`, and the indices from there.
    /// For a pointer, that is a variable or a parameter.
    pub fn access_path(&self, mut value: Value) -> (Value, Vec<Value>) {
        let mut path = Vec::new();
        while let Some(def) =
            self.def(value).filter(|&def| matches!(self.op(def), Op::Access | Op::Let))
        {
            let Some((&base, indices)) = self.operands(def).split_first() else { break };
            path.extend(indices.iter().rev());
            value = base;
        }
        path.reverse();
        (value, path)
    }

    /// Where a value points, if it is a pointer.
    #[inline]
    pub fn target(&self, pointer: Value) -> Option<Pointer> {
        self.as_pointer(self.ty(pointer))
    }

    /// The uses of a value, oldest first.
    pub fn uses(&self, value: Value) -> Vec<Use> {
        let mut uses = Vec::with_capacity(self.use_count(value));
        uses.extend(self.use_iter(value));
        uses.reverse();
        uses
    }

    /// [`uses`](Self::uses) without a copy, newest first.
    #[doc(hidden)]
    #[inline]
    pub fn use_iter(&self, value: Value) -> impl Iterator<Item = Use> {
        successors(self.values[value].first_use, |&slot| self.slots[slot].next).map(|slot: Slot| {
            let inst = self.slots[slot].user;
            Use { inst, index: slot.index() - self.insts[inst].operands.start as usize }
        })
    }

    /// Every value that is an operand somewhere, constants included, oldest first.
    #[inline]
    pub fn used_values(&self) -> impl Iterator<Item = Value> {
        self.values.iter().filter(|(_, data)| data.use_count > 0).map(|(value, _)| value)
    }

    /// The number of uses of a value.
    #[inline]
    pub fn use_count(&self, value: Value) -> usize {
        self.values[value].use_count as usize
    }

    /// What an instruction does.
    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.insts[inst].op
    }

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operands[self.insts[inst].operands.range()]
    }

    /// The result of an instruction.
    #[inline]
    pub fn result(&self, inst: Inst) -> Option<Value> {
        self.insts[inst].result
    }

    /// An instruction with its operands by name, if it is of the kind `V` and not removed.
    #[inline]
    pub fn view<V: View>(&self, inst: Inst) -> Option<V> {
        if self.is_removed(inst) { None } else { V::read(self, inst) }
    }

    /// Whether an instruction was removed.
    #[inline]
    pub fn is_removed(&self, inst: Inst) -> bool {
        self.insts[inst].removed
    }

    /// The block that holds an instruction.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].block
    }

    /// The function that holds an instruction. Those of the root block have none.
    #[inline]
    pub fn function_of(&self, inst: Inst) -> Option<Function> {
        self.blocks[self.block_of(inst)].function
    }

    /// The instruction before this one in its block.
    #[inline]
    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev
    }

    /// The instruction after this one in its block.
    #[inline]
    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next
    }

    /// The blocks of an `if` (true, false), a `loop` (body, continuing) or a `switch` (its cases).
    pub fn blocks(&self, inst: Inst) -> Vec<Block> {
        self.child_blocks(inst).collect()
    }

    /// The body of a function, and every block inside it.
    pub fn all_blocks(&self, function: Function) -> Vec<Block> {
        let body = self.body(function);
        once(body).chain(self.walk(body).flat_map(|inst| self.child_blocks(inst))).collect()
    }

    pub(crate) fn child_blocks(&self, inst: Inst) -> impl Iterator<Item = Block> {
        successors(self.insts[inst].first_block, |&block| self.blocks[block].sibling)
    }

    /// The next block of the same `if`, `loop` or `switch`.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].sibling
    }

    /// The `if`, `loop` or `switch` that owns a block.
    #[inline]
    pub fn owner(&self, block: Block) -> Option<Inst> {
        self.blocks[block].owner
    }

    /// The `if`, `loop` and `switch` instructions that an instruction is inside, innermost first.
    pub fn owners(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        successors(self.owner(self.block_of(inst)), |&owner| self.owner(self.block_of(owner)))
    }

    /// Whether an instruction is in a block, at any depth.
    pub fn is_inside(&self, inst: Inst, block: Block) -> bool {
        self.block_of(inst) == block || self.owners(inst).any(|owner| self.block_of(owner) == block)
    }

    /// The `loop` or `switch` that a `break` in the place of this instruction would leave.
    #[inline]
    pub fn break_target(&self, inst: Inst) -> Option<Inst> {
        self.owners(inst).find(|&owner| self.op(owner) != Op::If)
    }

    /// The instructions of a block, without those of the blocks inside it.
    pub fn insts(&self, block: Block) -> Vec<Inst> {
        self.block_iter(block).collect()
    }

    pub(crate) fn block_iter(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.blocks[block].first, |&inst| self.insts[inst].next)
    }

    /// The terminator of a block, once it has one.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.filter(|&last| self.op(last).is_terminator())
    }

    /// Whether a block does nothing but `exit`.
    #[inline]
    pub fn is_empty(&self, block: Block) -> bool {
        self.blocks[block].first.is_some_and(|first| self.op(first) == Op::Exit)
    }

    /// The constants that select a case of a `switch`.
    #[inline]
    pub fn case_selectors(&self, case: Block) -> &[Value] {
        &self.value_lists[self.blocks[case].selectors.range()]
    }

    /// Whether a case of a `switch` is the default.
    #[inline]
    pub fn is_default_case(&self, case: Block) -> bool {
        self.blocks[case].is_default
    }

    /// Every instruction of the kind `V`: the root block's, then each function's in order.
    pub fn find_all<V: View>(&self) -> Vec<V> {
        self.find_ops(V::matches).into_iter().filter_map(|inst| V::read(self, inst)).collect()
    }

    /// Every `loop`, oldest first. It looks at blocks, and not at each instruction.
    pub fn loops(&self) -> Vec<Loop> {
        let first_blocks = self.blocks.as_slice().iter().filter(|it| it.last_sibling.is_some());
        first_blocks.filter_map(|block| self.view(block.owner?)).collect()
    }

    /// The number of instructions.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.as_slice().iter().filter(|data| !data.removed).count()
    }
}
