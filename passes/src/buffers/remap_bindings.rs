use std::collections::BTreeMap;

use shaderpass::prelude::*;

/// Moves resources to other bindings, and returns the new binding of each that moved.
///
/// With `map={0:3=1:0}`, what is at group 0, binding 3 moves to group 1, binding 0. Without a map,
/// the bindings of each group keep their order and are packed from 0. A binding array then takes a
/// number for each of its elements, as it does in Direct3D.
#[pass(allows(any), moves_bindings)]
pub fn remap_bindings(
    module: &mut Module,
    /// The new binding for each old one. The others stay where they are.
    map: Option<BTreeMap<Binding, Binding>>,
) -> PassResult<BTreeMap<Binding, Binding>> {
    let mut bound = BTreeMap::<Binding, Vec<Value>>::new();
    for var in module.globals() {
        module
            .attributes(var)
            .binding
            .into_iter()
            .for_each(|at| bound.entry(at).or_default().push(var));
    }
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

fn packed(module: &Module, bound: &BTreeMap<Binding, Vec<Value>>) -> BTreeMap<Binding, Binding> {
    let width = |&var: &Value| {
        let whole = module.target(var).map_or(module.ty(var), |to| to.pointee);
        module.element_count(whole).filter(|_| module.resource_type(whole) != whole)
    };
    let mut next = BTreeMap::<u32, u32>::new();
    let place = |(&old, vars): (&Binding, &Vec<Value>)| {
        let free = next.entry(old.group).or_default();
        let binding = *free;
        *free = free.saturating_add(vars.iter().filter_map(width).max().unwrap_or(1));
        (old, Binding { binding, ..old })
    };
    bound.iter().map(place).collect()
}
