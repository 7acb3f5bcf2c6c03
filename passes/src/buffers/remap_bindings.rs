use std::collections::BTreeMap;

use shaderpass::prelude::*;

/// Moves resources to other bindings, and returns the new binding of each that moved.
///
/// With `map={0:3=1:0}`, what is at group 0, binding 3 moves to group 1, binding 0. Without a map,
/// the bindings of each group keep their order and are packed from 0. A binding array then takes a
/// number for each of its elements, as it does in Direct3D. Resources that share a binding, such
/// as a texture and its sampler, move together.
#[pass(allows(any), moves_bindings)]
pub fn remap_bindings(
    module: &mut Module,
    /// The new binding for each old one. The others stay where they are.
    map: Option<BTreeMap<Binding, Binding>>,
) -> PassResult<BTreeMap<Binding, Binding>> {
    let bound = by_binding(module);
    let mut moves = map.unwrap_or_else(|| packed(module, &bound));
    moves.retain(|old, new| old != new && bound.contains_key(old));
    let mut sources = BTreeMap::new();
    for &old in bound.keys() {
        let new = moves.get(&old).copied().unwrap_or(old);
        if let Some(other) = sources.insert(new, old) {
            return Err(PassError::new(format!(
                "the resources at {other} and {old} would both be at {new}"
            )));
        }
    }
    for (old, &new) in &moves {
        for &var in &bound[old] {
            module.edit_attributes(var, |attributes| attributes.binding = Some(new));
            module.remark(var, format!("moved from {old} to {new}"));
        }
    }
    Ok(moves)
}

/// The resources at each binding, in the order of declaration.
pub(crate) fn by_binding(module: &Module) -> BTreeMap<Binding, Vec<Value>> {
    let mut bound = BTreeMap::<_, Vec<_>>::new();
    for var in module.globals() {
        if let Some(at) = module.attributes(var).binding {
            bound.entry(at).or_default().push(var);
        }
    }
    bound
}

/// How many numbers a resource takes in Direct3D. An array of unknown length counts as one.
pub(super) fn registers_of(module: &Module, var: Value) -> u32 {
    let whole = module.target(var).map_or(module.ty(var), |to| to.pointee);
    match module.type_kind(whole) {
        TypeKind::BindingArray { length: ArrayLength::Fixed(count), .. } => count,
        _ => 1,
    }
}

fn packed(module: &Module, bound: &BTreeMap<Binding, Vec<Value>>) -> BTreeMap<Binding, Binding> {
    let mut next = BTreeMap::<u32, u32>::new();
    let mut moves = BTreeMap::new();
    for (&old, vars) in bound {
        let free = next.entry(old.group).or_default();
        moves.insert(old, Binding { binding: *free, ..old });
        let width = vars.iter().map(|&var| registers_of(module, var)).max();
        *free = free.saturating_add(width.unwrap_or(1));
    }
    moves
}
