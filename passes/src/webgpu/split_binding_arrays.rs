use shaderpass::prelude::*;

use super::binding_change::{BindingChange, beyond, refusal};
use super::spread_bindings::{is_sampler, steps_for};
use crate::buffers::remap_bindings::by_binding;
use crate::specialize_pointer_arguments;

/// Gives each element of a binding array a variable and a binding of its own, and returns those.
///
/// Element `i` goes `2 * i` steps up, and its sampler one more. An index that is not constant
/// becomes a `switch`, whose default is the last element. The host must bind other things, which
/// `--verify` cannot follow.
#[pass(allows(any), changes_behavior)]
pub fn split_binding_arrays(
    module: &mut Module,
    /// How many bindings a step is.
    #[option(default = 32)]
    spacing: u32,
    /// The length of each array that the shader leaves open. Without it, such an array is an error.
    length: Option<u32>,
) -> PassResult<Vec<BindingChange>> {
    let is_array = |module: &Module, var| {
        matches!(module.type_kind(held_by(module, var)), TypeKind::BindingArray { .. })
    };
    if !module.globals().into_iter().any(|var| is_array(module, var)) {
        return Ok(Vec::new());
    }
    specialize_pointer_arguments(module)?;
    let (mut arrays, mut changes) = (Table::<Value, Vec<Value>>::new(), Vec::new());
    let mut split = Vec::new();
    for mut vars in by_binding(module).into_values() {
        vars.retain(|&var| is_array(module, var));
        for (array, steps) in steps_for(module, vars) {
            for index in 0..count_of(module, array, length)? {
                let to = beyond(module, array, steps + 2 * index, spacing)?;
                let element = declare_element(module, array, index);
                let what = if is_sampler(module, array) { "a sampler" } else { "one resource" };
                changes.push(BindingChange::bind(module, element, Some(index), to, what));
                arrays[array].push(element);
            }
            split.push(array);
        }
    }
    let mut pending = module.find_where(|module, inst| {
        !matches!(module.op(inst), Op::Access | Op::Let) || !is_reference(module, inst)
    });
    while let Some(inst) = pending.pop() {
        pending.extend(choose_elements(module, &arrays, inst));
    }
    for array in split {
        remove_with_users(module, array);
    }
    Ok(changes)
}

fn held_by(module: &Module, var: Value) -> Type {
    module.target(var).map_or(module.ty(var), |to| to.pointee)
}

fn is_reference(module: &Module, inst: Inst) -> bool {
    module.result(inst).is_some_and(|it| !module.is_constructible(module.ty(it)))
}

fn count_of(module: &Module, array: Value, open: Option<u32>) -> PassResult<u32> {
    let count = module.element_count(held_by(module, array)).or(open).filter(|&count| count > 0);
    count.ok_or_else(|| {
        let message = "WebGPU has no array of resources whose length is left open".to_owned();
        let cure = "`split_binding_arrays(length=N)`, before the port, gives it one";
        refusal(module, array, message).note(cure).into()
    })
}

/// It still has the binding of its array.
fn declare_element(module: &mut Module, array: Value, index: u32) -> Value {
    let mut ty = module.resource_type(held_by(module, array));
    if let Some(pointer) = module.target(array) {
        ty = module.intern_type(TypeKind::Pointer(Pointer { pointee: ty, ..pointer }));
    }
    let name = format!("{}_{index}", module.name(array).unwrap_or("element"));
    let (attributes, def) = (module.attributes(array), module.def(array));
    let b = module.builder(def.map_or(Position::End(module.root()), Position::Before));
    let element = b.named(&name, b.value(Op::Var, &[], Some(ty)));
    module.edit_attributes(element, |own| *own = attributes);
    element
}

/// Has an instruction use elements in place of the arrays that one index picks from. Returns the
/// instructions that do so, which may pick by other indices still.
fn choose_elements(
    module: &mut Module,
    arrays: &Table<Value, Vec<Value>>,
    inst: Inst,
) -> Vec<Inst> {
    let mut picks = Vec::new();
    for (position, &operand) in module.operands(inst).iter().enumerate() {
        let (array, path) = module.access_path(operand);
        if !arrays[array].is_empty() && !path.is_empty() {
            picks.push((position, &arrays[array], path));
        }
    }
    let Some((_, elements, path)) = picks.first() else { return Vec::new() };
    let (index, last) = (path[0], elements.len() as u32 - 1);
    picks.retain(|(_, others, path)| path[0] == index && others.len() as u32 == last + 1);
    let redirect = |b: &Builder<'_>, user: Inst, chosen: u32| {
        for (position, elements, path) in &picks {
            b.wrap_operand(user, *position, |_| b.access(elements[chosen as usize], &path[1..]));
        }
    };
    let b = module.before(inst);
    if let Some(known) = b.as_index(index) {
        redirect(&b, inst, known.min(last));
        return vec![inst];
    }
    let result = b.result(inst).map(|old| (old, b.zeroed_var("chosen", b.ty(old))));
    let switch = b.emit(Op::Switch, &[b.convert(index, Scalar::U32)], None);
    let mut copies = Vec::new();
    for chosen in 0..=last {
        let selector = (chosen < last).then(|| b.operand(chosen));
        let case = b.add_case(switch, selector.as_slice(), chosen == last);
        let copy = b.copy_insts(&[inst], Position::End(case))[0];
        redirect(&b, copy, chosen);
        b.at(Position::End(case), || {
            if let Some(((_, variable), new)) = result.zip(b.result(copy)) {
                b.store(variable, new);
            }
            b.emit(Op::Exit, &[], None);
        });
        copies.push(copy);
    }
    if let Some((old, variable)) = result {
        b.replace_uses(old, b.load(variable));
    }
    b.remove(inst);
    copies
}

/// By now, its users only lead to parts of it.
fn remove_with_users(module: &mut Module, array: Value) {
    let mut pending = vec![array];
    while let Some(value) = pending.pop() {
        pending.extend(module.uses(value).into_iter().filter_map(|user| module.result(user.inst)));
        if let Some(def) = module.def(value).filter(|&def| !module.is_removed(def)) {
            module.remove(def);
        }
    }
}
