//! Visiting nested blocks in program order, without recursion.

use std::iter::{once, successors};

use crate::ir::{BinaryOp, Block, BuiltinFn, Inst, Lanes, Module, Op, UnaryOp};

/// One event of a walk.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Enter(Block),
    Inst(Inst),
    Leave(Block),
}

impl Module {
    /// The instructions of a block and of the blocks inside it, each owner before its blocks.
    #[inline]
    pub fn walk(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.blocks[block].first, move |&inst| match &self.insts[inst] {
            data if data.first_block.is_none() && data.next.is_some() => data.next,
            _ => self.walk_on(inst, block),
        })
    }

    /// What follows an instruction that has blocks, or that ends one.
    fn walk_on(&self, inst: Inst, outermost: Block) -> Option<Inst> {
        let mut step = Step::Inst(inst);
        loop {
            step = self.step_after(step, outermost)?;
            if let Step::Inst(next) = step {
                return Some(next);
            }
        }
    }

    /// Every instruction: the root block's, then each function's in order.
    pub(crate) fn walk_all(&self) -> impl Iterator<Item = Inst> {
        self.outermost_blocks().flat_map(|block| self.walk(block))
    }

    /// The instructions that pass a test, oldest first. That is several times quicker to find than
    /// program order, which [`find_all`](Self::find_all) and [`walk`](Self::walk) give.
    pub fn find_where(&self, test: impl Fn(&Self, Inst) -> bool) -> Vec<Inst> {
        let mut found = Vec::new();
        for (inst, data) in self.insts.iter() {
            if !data.removed && test(self, inst) {
                found.push(inst);
            }
        }
        found
    }

    /// Whether any instruction has an op that passes a test.
    #[doc(hidden)]
    pub fn has_op(&self, test: impl Fn(Op) -> bool) -> bool {
        self.insts.as_slice().iter().any(|data| test(data.op) && !data.removed)
    }

    /// In program order. It costs nothing if no such instruction was ever made.
    pub(crate) fn find_ops(&self, test: impl Fn(Op) -> bool) -> Vec<Inst> {
        let mut found = Vec::new();
        if self.kinds.iter().flatten().any(|&op| self.any_of_kind(op, &test)) {
            for block in self.outermost_blocks() {
                for inst in self.walk(block) {
                    if test(self.op(inst)) {
                        found.push(inst);
                    }
                }
            }
        }
        found
    }

    /// Whether any op of the same kind as this one passes a test. The module remembers one op of
    /// each kind, and the test may look at what is inside an op.
    #[inline]
    fn any_of_kind(&self, op: Op, test: impl Fn(Op) -> bool) -> bool {
        match op {
            Op::Unary(_) => UnaryOp::ALL.iter().any(|&it| test(Op::Unary(it))),
            Op::Binary(_) => BinaryOp::ALL.iter().any(|&it| test(Op::Binary(it))),
            Op::Builtin(_) => BuiltinFn::ALL.iter().any(|&it| test(Op::Builtin(it))),
            Op::Swizzle(_) => Lanes::all().any(|it| test(Op::Swizzle(it))),
            Op::Call(_) => (0..self.functions.len()).any(|it| test(Op::Call(self.function_at(it)))),
            _ => test(op),
        }
    }

    pub(crate) fn outermost_blocks(&self) -> impl Iterator<Item = Block> {
        once(self.root()).chain(self.function_iter().map(|function| self.body(function)))
    }

    #[inline]
    pub(crate) fn steps(&self, outermost: Block) -> impl Iterator<Item = Step> {
        successors(Some(Step::Enter(outermost)), move |&step| self.step_after(step, outermost))
    }

    #[inline(always)]
    pub(crate) fn step_after(&self, step: Step, outermost: Block) -> Option<Step> {
        let after = |inst: Inst| {
            let data = &self.insts[inst];
            data.next.map_or(Step::Leave(data.block), Step::Inst)
        };
        match step {
            Step::Enter(block) => {
                Some(self.blocks[block].first.map_or(Step::Leave(block), Step::Inst))
            }
            Step::Inst(inst) => {
                Some(self.insts[inst].first_block.map_or_else(|| after(inst), Step::Enter))
            }
            Step::Leave(block) if block == outermost => None,
            Step::Leave(block) => {
                let data = &self.blocks[block];
                data.sibling.map(Step::Enter).or_else(|| data.owner.map(after))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;

    #[test]
    fn a_test_that_looks_inside_an_op_finds_more_than_the_newest_of_its_kind() {
        let module: Module = "sir 1
            fn f() { return }
            fn g() { return }
            fn h(%v: vec4i) {
                %1: vec4i = neg %v
                %2: vec4i = not %v
                %3: vec4i = add %v, %v
                %4: vec4i = sub %v, %v
                %5: vec4i = abs %v
                %6: vec4i = sign %v
                %7: vec3i = swizzle %v, wzw
                %8: vec2i = swizzle %v, xy
                call f()
                call g()
                return
            }"
        .parse()
        .unwrap();
        let h = module.find_function("h").unwrap();
        for inst in module.walk(module.body(h)) {
            assert!(module.find_ops(|op| op == module.op(inst)).contains(&inst));
        }
    }
}
