use shaderpass::prelude::*;

use super::interface::keeping_interface;
use super::liveness::Liveness;
use super::overwritten_stores::remove_overwritten_stores;

/// Removes the instructions, variables, parameters and functions that no result depends on.
///
/// That includes stores that nothing reads, and branches, loops and calls that have no effect.
/// Overrides and the inputs of entry points stay. So does each resource, and an entry point that no
/// longer needs one still mentions it, as `_ = texture;` does. A module without entry points keeps
/// its functions and their parameters.
#[pass(allows(any))]
pub fn eliminate_dead_code(
    module: &mut Module,
    /// Also removes the buffers, textures and samplers that no result depends on.
    #[option(default)]
    resources: bool,
) {
    let mut roots = module.entry_points();
    if roots.is_empty() {
        roots = module.functions();
    }
    module.keep_functions_reached_from(roots.clone());
    let sweep = |module: &mut Module| {
        remove_overwritten_stores(module);
        sweep(module, &roots, !resources);
    };
    if resources { sweep(module) } else { keeping_interface(module, sweep) }
}

fn sweep(module: &mut Module, roots: &[Function], keeps_resources: bool) {
    let live = Liveness::new(module, roots, keeps_resources);
    let (called, uncalled): (Vec<_>, Vec<_>) =
        module.functions().into_iter().partition(|&it| live.is_called(it));
    let params: Vec<_> = called
        .into_iter()
        .flat_map(|it| module.params(it))
        .filter(|&it| !live.params[it])
        .collect();
    let mut dead = module.find_all::<Inst>();
    dead.retain(|&inst| !live.insts[inst] && !module.op(inst).is_terminator());

    for function in uncalled {
        module.remove_function(function);
    }
    for inst in dead {
        if !module.is_removed(inst) {
            module.remove(inst);
        }
    }
    for param in params {
        module.remove_param(param);
    }
    for inst in module.insts(module.root()).into_iter().rev() {
        if let Some(value) = module.result(inst) {
            module.remove_if_unused(value);
        }
    }
}
