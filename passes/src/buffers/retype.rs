//! Replacing a buffer by one of another type.

use shaderpass::prelude::*;

/// Declares a variable just like `old`, but for what it holds.
pub fn add_twin(module: &mut Module, old: Var, pointer: Pointer) -> Value {
    let (ty, attributes) =
        (module.intern_type(TypeKind::Pointer(pointer)), module.attributes(old.result));
    let origin = module.origin(old.inst);
    let twin = module.after(old.inst).with_origin(origin).value(Op::Var, &[], Some(ty));
    module.move_name(old.result, twin);
    module.edit_attributes(twin, |new| *new = attributes);
    twin
}

/// The loads, stores and builtin calls on these pointers, and on the parts of them that pass a test.
pub fn accesses(
    module: &Module,
    pointers: impl IntoIterator<Item = Value>,
    test: impl Fn(Value) -> bool,
) -> Vec<Inst> {
    let (mut pending, mut found) = (Vec::with_capacity(64), Vec::with_capacity(64));
    pending.extend(pointers);
    while let Some(pointer) = pending.pop() {
        if !test(pointer) {
            continue;
        }
        for Use { inst, index } in module.uses(pointer) {
            match module.op(inst) {
                Op::Access | Op::Let => pending.extend(module.result(inst)),
                Op::Load | Op::Store | Op::Builtin(_) if index == 0 => found.push(inst),
                _ => {}
            }
        }
    }
    found.sort_unstable();
    found
}

/// The variables of the root block in the spaces that pass a test.
pub fn buffers(module: &Module, test: fn(AddressSpace) -> bool) -> Vec<(Var, Pointer)> {
    let vars =
        module.globals().into_iter().filter_map(|var| module.def_as(var).zip(module.target(var)));
    vars.filter(|(_, to)| test(to.space)).collect()
}

/// `whole` with another type for its one resource, or for each if it is a binding array.
pub fn with_resource_type(module: &mut Module, whole: Type, element: Type) -> Type {
    match module.type_kind(whole) {
        TypeKind::BindingArray { length, .. } => {
            module.intern_type(TypeKind::BindingArray { element, length })
        }
        _ => element,
    }
}

/// Removes the variables whose every access now goes to a twin.
pub fn retire(module: &mut Module, is_replaced: impl Fn(&Value) -> bool) -> PassResult {
    for var in module.globals().into_iter().filter(is_replaced) {
        if let Some(user) = module.uses(var).first() {
            let cause = "a buffer is used other than for one scalar, vector or matrix";
            let advice = "run `specialize_pointer_arguments` and `split_buffer_accesses` first";
            return Err(module.diagnose(user.inst, cause).note(advice).into());
        }
        if let Some(def) = module.def(var) {
            module.remove(def);
        }
    }
    Ok(())
}
