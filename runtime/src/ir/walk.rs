//! Visiting nested blocks in program order, without recursion.

use std::iter::{once, successors};

use super::{Block, Inst, Module};

/// One event of a walk.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    Enter(Block),
    Inst(Inst),
    Leave(Block),
}

impl Module {
    /// The instructions of a block and of the blocks inside it, each owner before its blocks.
    pub fn walk(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.steps(block).filter_map(|step| match step {
            Step::Inst(inst) => Some(inst),
            _ => None,
        })
    }

    /// Every instruction: the root block's, then each function's in order.
    pub(crate) fn walk_all(&self) -> impl Iterator<Item = Inst> {
        self.outermost_blocks().flat_map(|block| self.walk(block))
    }

    pub(crate) fn outermost_blocks(&self) -> impl Iterator<Item = Block> {
        once(self.root()).chain(self.function_iter().map(|function| self.body(function)))
    }

    pub(crate) fn steps(&self, outermost: Block) -> impl Iterator<Item = Step> {
        let after = |inst: Inst| {
            let data = &self.insts[inst];
            data.next.map_or(Step::Leave(data.block), Step::Inst)
        };
        successors(Some(Step::Enter(outermost)), move |&step| match step {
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
        })
    }
}
