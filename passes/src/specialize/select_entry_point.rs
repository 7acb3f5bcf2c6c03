use shaderpass::prelude::*;

/// Keeps one entry point, or all, and drops the functions and variables that they do not use.
///
/// Overrides stay, so that the values given for a whole module still name something. A module without
/// entry points is a library, and stays whole.
#[pass(allows(any), drops_outputs)]
pub fn select_entry_point(
    module: &mut Module,
    /// The entry point to keep. By default, all are kept.
    name: Option<String>,
) -> PassResult {
    let mut kept = module.entry_points();
    if let Some(name) = name {
        module.find_entry_point(&name)?;
        kept.retain(|&entry| module.function_name(entry) == name);
    }
    if kept.is_empty() {
        return Ok(());
    }
    module.keep_functions_reached_from(kept);
    for inst in module.insts(module.root()) {
        if let Some(var) = module.view::<Var>(inst).filter(|var| module.use_count(var.result) == 0)
        {
            module.remove(inst);
            if let Some(value) = var.initializer {
                module.remove_if_unused(value);
            }
        }
    }
    Ok(())
}
