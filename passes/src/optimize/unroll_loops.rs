use shaderpass::prelude::*;

/// Unrolls each loop that runs a known number of times.
///
/// One with a `break` or a `continue` of its own stays, with a remark. Run `optimize` afterwards, to
/// put the counter's value into each copy.
#[pass(allows(any))]
pub fn unroll_loops(
    module: &mut Module,
    loops: &CountedLoops,
    /// The most iterations.
    #[option(default = 16)]
    max: u32,
    /// The most instructions that one loop becomes, with the loops inside it.
    #[option(default = 16_384)]
    max_size: u32,
) {
    // Inner loops come last, and must be unrolled before the outer ones are copied.
    for counted in loops.all().iter().rev() {
        let Some(trips) = counted.trip_count().filter(|&trips| trips <= max.into()) else {
            continue;
        };
        let Some(iteration) = counted.iteration(module) else {
            module.remark(counted.inst(), "not unrolled: it has a break or a continue");
            continue;
        };
        let inside = module.blocks(counted.inst()).into_iter().flat_map(|it| module.walk(it));
        if trips.saturating_mul(inside.count() as u64) > max_size.into() {
            module.remark(counted.inst(), "not unrolled: it would grow past `max_size`");
            continue;
        }
        for _ in 0..trips {
            module.copy_insts(&iteration, Position::Before(counted.inst()));
        }
        module.remove(counted.inst());
        module.count("unrolled", 1);
    }
}
