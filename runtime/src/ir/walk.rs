//! Visiting nested blocks in program order, without recursion.

use std::iter::{once, successors};

use super::{Block, Inst, Module, Op};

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
        successors(self.blocks[block].first, move |&inst| self.follower(inst, block))
    }

    #[inline]
    fn follower(&self, inst: Inst, outermost: Block) -> Option<Inst> {
        match &self.insts[inst] {
            data if data.first_block.is_none() && data.next.is_some() => data.next,
            _ => self.walk_on(inst, outermost),
        }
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

    /// The instructions that pass a test, in the order of [`find_all`](Self::find_all).
    pub fn find_where(&self, test: impl Fn(&Self, Inst) -> bool) -> Vec<Inst> {
        let mut found = Vec::new();
        for block in self.outermost_blocks() {
            let mut next = self.blocks[block].first;
            while let Some(mut inst) = next {
                // Most are followed by the next in the arena. Counting along lets the processor
                // run ahead, where following links would make it wait for each.
                let mut data = &self.insts[inst];
                let mut later = self.insts.after(inst).iter();
                loop {
                    if test(self, inst) {
                        found.push(inst);
                    }
                    let successor = Inst::at(inst.position() + 1);
                    match later.next() {
                        Some(more)
                            if data.next == Some(successor) && data.first_block.is_none() =>
                        {
                            (inst, data) = (successor, more)
                        }
                        _ => break,
                    }
                }
                next = self.follower(inst, block);
            }
        }
        found
    }

    /// [`find_where`](Self::find_where), which costs nothing if no such instruction was ever made.
    pub(crate) fn find_ops(&self, test: impl Fn(Op) -> bool) -> Vec<Inst> {
        if self.kinds.iter().flatten().any(|&op| test(op)) {
            self.find_where(|module, inst| test(module.op(inst)))
        } else {
            Vec::new()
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
