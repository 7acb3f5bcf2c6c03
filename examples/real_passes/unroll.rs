//! Copying instructions, with the analysis of counted loops.

use shaderpass::prelude::*;

/// Unrolls each loop that runs a known number of times, up to `max`.
#[pass]
pub fn unroll(module: &mut Module, loops: &CountedLoops, #[option(default = 16)] max: u32) {
    // Inner loops come last, and must be unrolled before the outer ones are copied.
    for counted in loops.all().iter().rev() {
        let Some(trips) = counted.trip_count().filter(|&trips| trips <= max.into()) else {
            continue;
        };
        let Some(iteration) = counted.iteration(module) else {
            module.remark(counted.inst(), "not unrolled: it has a break or a continue");
            continue;
        };
        for _ in 0..trips {
            module.copy_insts(&iteration, Position::Before(counted.inst()));
        }
        module.remove(counted.inst());
        module.count("unrolled", 1);
    }
}
