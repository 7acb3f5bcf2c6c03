//! Keeping the set of resources that each entry point uses, from which hosts derive layouts.

use shaderpass::prelude::*;

/// Whether the host or another stage knows of a module-scope variable.
pub fn is_interface(module: &Module, var: Value) -> bool {
    use AddressSpace::{Function, Private, Workgroup};
    module.is_global(var)
        && module.def_as::<Var>(var).is_some()
        && module.target(var).is_none_or(|to| !matches!(to.space, Function | Private | Workgroup))
}

/// Whether an instruction only mentions such a variable, as WGSL's `_ = texture;` does.
pub fn is_mention(module: &Module, inst: Inst) -> bool {
    module
        .view::<Let>(inst)
        .is_some_and(|it| module.use_count(it.result) == 0 && is_interface(module, it.value))
}

/// Runs an edit, and then has each entry point mention the variables that it no longer uses.
pub fn keeping_interface(module: &mut Module, edit: impl FnOnce(&mut Module)) {
    let (before, revision) = (module.globals_used_by_entry_points(is_interface), module.revision());
    edit(module);
    if module.revision() == revision {
        return;
    }
    for ((entry, old), (_, new)) in
        before.into_iter().zip(module.globals_used_by_entry_points(is_interface))
    {
        // Both are in the order of declaration.
        let (b, mut kept) = (module.at_start(entry), new.into_iter().peekable());
        for var in old {
            if kept.next_if_eq(&var).is_none() {
                b.let_("", var);
            }
        }
    }
}
