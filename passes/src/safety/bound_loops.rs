use shaderpass::prelude::*;

/// Makes every loop end, after 2^64 iterations at the latest.
///
/// A driver may assume that a loop ends, and from an endless one conclude that the bounds checks
/// around it are not needed. A plain counted loop is left alone.
#[pass(allows(any))]
pub fn bound_loops(module: &mut Module) {
    let mut loops = module.loops();
    let counted = module.analysis::<CountedLoops>();
    loops.retain(|each| counted.get(each.inst).is_none());
    let mut bounded = Table::<Function, bool>::new();
    for Loop { inst, body, .. } in loops {
        if let Some(function) = module.function_of(inst) {
            bounded[function] = true;
        }
        let b = module.before(inst);
        // The low and the high half of the count.
        let budget = b.var("loop_budget", [u32::MAX; 2]);
        b.at(Position::Start(body), || {
            let left = b.load(budget);
            b.if_then(b.all(b.eq(left, 0)), || b.break_());
            let borrow = b.convert(b.eq(b.access(left, [0]), 0), Scalar::U32);
            b.store(
                budget,
                b.sub(left, b.construct(Type::VEC2U, [Operand::from(1), borrow.into()])),
            );
        });
    }
    // What followed an endless loop can now be reached.
    for function in module.functions().into_iter().filter(|&function| bounded[function]) {
        for end in module
            .walk(module.body(function))
            .filter(|&inst| module.op(inst) == Op::Unreachable)
            .collect::<Vec<_>>()
        {
            let (block, result) = (module.block_of(end), module.result_type(function));
            module.remove(end);
            let b = module.at_end(block);
            match (b.owner(block), result) {
                (Some(_), _) => _ = b.emit(Op::Exit, &[], None),
                (None, Some(ty)) => b.return_value(b.zero(ty)),
                (None, None) => b.return_void(),
            }
        }
    }
}
