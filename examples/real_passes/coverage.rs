//! Instrumenting each block, and returning a table for the host: see `--results`.

use std::collections::BTreeSet;

use shaderpass::prelude::*;

/// For each counter, the lines of its block.
type Lines = Vec<BTreeSet<u32>>;

/// Counts how often each block runs, in the buffer `hits`.
///
/// Code that a vertex stage reaches is left alone, since that may not write a buffer.
#[pass(changes_behavior)]
pub fn coverage(module: &mut Module, #[option(default = 3)] group: u32) -> PassResult<Lines> {
    let (calls, mut functions) = (module.analysis::<CallGraph>(), module.functions());
    functions.retain(|&function| !calls.stages(function).contains(&Stage::Vertex));
    let blocks: Vec<_> = functions.into_iter().flat_map(|it| module.all_blocks(it)).collect();
    let word = module.atomic_type(Scalar::U32);
    let words = module.array_type(word, blocks.len().max(1) as u32);
    let hits = module.add_resource("hits", group, words);
    let mut lines = Lines::new();
    for (slot, block) in (0u32..).zip(blocks) {
        let places = module.insts(block).into_iter().filter_map(|inst| module.place(inst));
        lines.push(places.map(|place| place.line).collect());
        let b = module.builder(Position::Start(block));
        b.atomic_add(b.access(hits, [slot]), 1);
        b.count("blocks", 1);
    }
    Ok(lines)
}
