use shaderpass::prelude::*;

use super::binding_change::{BindingChange, beyond};
use crate::buffers::remap_bindings::by_binding;

/// Moves apart the resources that share a binding, by steps that depend on nothing else in the
/// shader, and returns the moves.
///
/// The sampler of a combined image sampler goes one step up. Further views of the same thing go two
/// steps and more: a texture that is read both as colour and as depth keeps its binding for the
/// colour. Resources that no entry point uses together stay.
#[pass(allows(any), moves_bindings)]
pub fn spread_bindings(
    module: &mut Module,
    /// How many bindings a step is.
    #[option(default = 32)]
    spacing: u32,
) -> PassResult<Vec<BindingChange>> {
    let used = module.globals_used_by_entry_points(|_, _| true);
    let mut changes = Vec::new();
    for vars in by_binding(module).into_values().filter(|vars| vars.len() > 1) {
        let meet = |own: &Vec<Value>| vars.iter().filter(|var| own.contains(var)).count() > 1;
        let is_combined =
            vars.iter().any(|&var| is_sampler(module, var) != is_sampler(module, vars[0]));
        if !is_combined && !used.iter().any(|(_, own)| meet(own)) {
            continue;
        }
        for (var, steps) in steps_for(module, vars).into_iter().filter(|it| it.1 > 0) {
            let what = if is_sampler(module, var) { "a sampler" } else { "one more view" };
            let to = beyond(module, var, steps, spacing)?;
            changes.push(BindingChange::bind(module, var, None, to, what));
        }
    }
    Ok(changes)
}

fn kind_of(module: &Module, var: Value) -> TypeKind {
    module.type_kind(module.resource_type(module.ty(var)))
}

pub(super) fn is_sampler(module: &Module, var: Value) -> bool {
    matches!(kind_of(module, var), TypeKind::Sampler | TypeKind::ComparisonSampler)
}

/// How many steps each of the resources at one binding moves.
pub(super) fn steps_for(module: &Module, mut vars: Vec<Value>) -> Vec<(Value, u32)> {
    let compares = |&var: &Value| match kind_of(module, var) {
        TypeKind::Texture(texture) => texture.class == TextureClass::Depth,
        kind => kind == TypeKind::ComparisonSampler,
    };
    vars.sort_by_key(|var| (is_sampler(module, *var), compares(var)));
    let first_sampler = vars.iter().position(|&var| is_sampler(module, var));
    let mut further = 1;
    let mut steps = Vec::new();
    for (index, var) in vars.into_iter().enumerate() {
        if index == 0 || Some(index) == first_sampler {
            steps.push((var, u32::from(index > 0)));
        } else {
            further += 1;
            steps.push((var, further));
        }
    }
    steps
}
