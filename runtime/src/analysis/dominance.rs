//! Which instructions always run before which.

use super::Analysis;
use crate::ir::{Block, Inst, Module, Step, Table};

/// The order and nesting of instructions. Each query takes constant time.
#[derive(Debug)]
pub struct Dominance {
    places: Table<Inst, Place>,
    /// The number of the last instruction in each block, at any depth.
    block_ends: Table<Block, u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    /// Counts from 1, in program order.
    number: u32,
    /// The number of the last instruction in its own blocks.
    end: u32,
    block: Option<Block>,
}

#[diagnostic::do_not_recommend]
impl Analysis for Dominance {
    fn compute(module: &Module) -> Self {
        let (mut places, mut block_ends) = (Table::<Inst, Place>::new(), Table::new());
        let mut number = 0;
        for step in module.outermost_blocks().flat_map(|block| module.steps(block)) {
            match step {
                Step::Enter(_) => {}
                Step::Inst(inst) => {
                    number += 1;
                    places[inst] =
                        Place { number, end: number, block: Some(module.block_of(inst)) };
                }
                Step::Leave(block) => {
                    block_ends[block] = number;
                    if let Some(owner) = module.owner(block) {
                        places[owner].end = number;
                    }
                }
            }
        }
        Self { places, block_ends }
    }
}

impl Dominance {
    /// Whether `second` is later in the block of `first`, at any depth, so that `first` always runs
    /// before it. A loop's continuing block does not count as part of its body.
    pub fn dominates(&self, first: Inst, second: Inst) -> bool {
        let (first, second) = (self.places[first], self.places[second].number);
        first.number < second && first.block.is_some_and(|block| second <= self.block_ends[block])
    }

    /// Whether `inner` is in one of the blocks of `owner`, at any depth.
    pub fn encloses(&self, owner: Inst, inner: Inst) -> bool {
        let (owner, inner) = (self.places[owner], self.places[inner].number);
        owner.number < inner && inner <= owner.end
    }
}
