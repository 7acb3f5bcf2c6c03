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

/// The variables of the root block in the spaces that pass a test.
pub fn buffers(module: &Module, test: fn(AddressSpace) -> bool) -> Vec<(Var, Pointer)> {
    let vars =
        module.globals().into_iter().filter_map(|var| module.def_as(var).zip(module.target(var)));
    vars.filter(|(_, to)| test(to.space)).collect()
}
