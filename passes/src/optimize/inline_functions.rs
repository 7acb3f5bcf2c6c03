use shaderpass::prelude::*;

/// No call is inlined where that would nest blocks deeper, since targets have limits.
const DEEPEST: usize = 48;

/// Replaces calls by the bodies of their functions, and removes the functions that were inlined.
///
/// A function is inlined if it is called once, or is small. One with a diagnostic filter stays, so
/// that the filter still covers its body. An early `return` becomes a `break` from a `switch`.
#[pass(allows(any))]
pub fn inline_functions(
    module: &mut Module,
    calls: &CallGraph,
    /// The most instructions in a function that is called more than once, with all that is inlined
    /// into it.
    #[option(default = 256)]
    max_size: u32,
) {
    // For each function to inline: its size and its depth.
    let mut chosen = Table::<Function, Option<(u32, usize)>>::new();
    let mut depths = Table::<Block, usize>::new();
    for &function in calls.callees_first() {
        let (mut size, mut deepest) = (0_u32, 0);
        for inst in module.walk(module.body(function)) {
            let inner = if let Op::Call(callee) = module.op(inst) { chosen[callee] } else { None };
            size = size.saturating_add(inner.map_or(1, |(size, _)| size));
            let block = module.block_of(inst);
            depths[block] =
                module.owner(block).map_or(0, |owner| depths[module.block_of(owner)] + 1);
            deepest = deepest.max(depths[block]);
        }
        let count = module.calls_to(function).len();
        let fits = count == 1 || count > 1 && size <= max_size;
        chosen[function] = (fits && module.diagnostic_filters(Some(function)).is_empty())
            .then_some((size, deepest));
    }
    // Callers first, so that a chain of calls is copied once and not at every link.
    for &function in calls.callees_first().iter().rev() {
        if chosen[function].is_some() && module.calls_to(function).is_empty() {
            module.remove_function(function);
            continue;
        }
        let mut pending: Vec<_> = module.walk(module.body(function)).collect();
        while let Some(call) = pending.pop() {
            let Op::Call(callee) = module.op(call) else { continue };
            let depth = module.owners(call).take(DEEPEST).count();
            if chosen[callee].is_some_and(|(_, own)| depth + own < DEEPEST) {
                pending.extend(module.inline_call(call));
            }
        }
    }
}
