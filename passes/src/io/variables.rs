//! Finding an entry point's builtins, whether or not its IO is lowered to variables.

use shaderpass::prelude::*;

/// The builtin that a pointer into an input or output variable stands for.
pub fn builtin_at(b: &Builder<'_>, pointer: Value) -> Option<Builtin> {
    b.target(pointer)
        .filter(|to| matches!(to.space, AddressSpace::Input | AddressSpace::Output))?;
    let (var, path) = b.access_path(pointer);
    match path[..] {
        [] => b.attributes(var).io.builtin,
        [member] => b.members(b.target(var)?.pointee).get(b.as_index(member)? as usize)?.io.builtin,
        _ => None,
    }
}

/// A pointer that an entry point's own body reads or writes a builtin through.
pub fn builtin_pointer(b: &Builder<'_>, entry: Function, builtin: Builtin) -> Option<Value> {
    let pointers =
        b.insts(b.body(entry)).into_iter().filter_map(|inst| b.operands(inst).first().copied());
    pointers.into_iter().find(|&pointer| builtin_at(b, pointer) == Some(builtin))
}

/// Builds the reading of a builtin input, which the entry point gains if it lacks it.
pub fn builtin_input(b: &Builder<'_>, entry: Function, builtin: Builtin, ty: Type) -> Value {
    if let Some(IoField { param: Some(param), member, .. }) = b.find_input(entry, builtin) {
        return b.access(param, member);
    }
    if let Some((var, path)) =
        builtin_pointer(b, entry, builtin).map(|pointer| b.access_path(pointer))
    {
        return b.load(b.access(var, path));
    }
    let is_lowered =
        b.params(entry).is_empty() && b.capabilities().contains(Capability::ShaderIoVariables);
    let input = if is_lowered {
        let name = format!("{}_{builtin}_Input", b.function_name(entry));
        b.add_global(&name, AddressSpace::Input, ty)
    } else {
        b.add_param(entry, builtin.name(), ty)
    };
    b.set_io(input, builtin.into());
    if is_lowered { b.load(input) } else { input }
}
