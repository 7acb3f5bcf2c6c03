mod separate_members;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shaderpass::analysis::{InputCopy, SetOnce};
use shaderpass::prelude::*;

use separate_members::separate_members;

/// Passes the workgroup id to functions as an argument, not through a private variable.
///
/// Readers of SPIR-V and GLSL copy each builtin input into a private variable. WGSL's uniformity
/// analysis takes those to be non-uniform, so a browser refuses a barrier that the workgroup id
/// guards. Where removing a variable could change what the shader does, it stays, and a remark
/// says why. The idea is Tint's.
///
/// ```wgsl
/// var<private> id: vec3u;
/// fn work() { if id.x == 0 { workgroupBarrier(); } }
/// @compute @workgroup_size(8)
/// fn main(@builtin(workgroup_id) group: vec3u) { id = group; work(); }
/// ```
///
/// becomes
///
/// ```wgsl
/// fn work(id: vec3u) { if id.x == 0 { workgroupBarrier(); } }
/// @compute @workgroup_size(8)
/// fn main(@builtin(workgroup_id) group: vec3u) { work(group); }
/// ```
#[pass(allows(ModuleScopeLets))]
pub fn pass_workgroup_id_as_argument(
    module: &mut Module,
    /// The builtins to treat this way, such as `num_workgroups` and `subgroup_size`.
    #[option(default = [Builtin::WorkgroupId])]
    builtins: Vec<Builtin>,
) {
    // Every variable is judged before any goes, while the analyses still hold.
    let mut removable = Vec::new();
    for copy in InputCopy::find(module, &builtins) {
        match SetOnce::of(module, copy.var) {
            Ok(usage) => removable.push((copy, usage)),
            Err((at, reason)) => {
                let name = module.name(copy.var).unwrap_or_default();
                module.remark(at, format!("`{name}` stays a private variable: {reason}"));
            }
        }
    }
    let mut stored = Vec::new();
    let mut members = BTreeMap::<_, Vec<u32>>::new();
    for (copy, usage) in removable {
        replace_loads_by_arguments(module, copy.var, &usage);
        let users = module.uses(copy.var).into_iter().map(|user| user.inst);
        for inst in users.chain(module.def(copy.var)) {
            stored.extend(module.view::<Store>(inst).map(|store| store.value));
            module.remove(inst);
        }
        for (entry, input) in copy.inputs {
            if let (Some(param), Some(member)) = (input.param, input.member) {
                members.entry((entry, param)).or_default().push(member);
            }
        }
    }
    for value in stored {
        module.remove_if_unused(value);
    }
    for ((entry, param), members) in members {
        separate_members(module, entry, param, &members);
    }
}

fn replace_loads_by_arguments(module: &mut Module, var: Value, usage: &SetOnce) {
    let name = module.name(var).unwrap_or_default().to_owned();
    let ty = module.target(var).map_or(Type::INVALID, |to| to.pointee);
    let mut value_in = FxHashMap::default();
    for &reader in usage.readers() {
        let stored = usage.value_in(module, reader);
        value_in
            .insert(Some(reader), stored.unwrap_or_else(|| module.add_param(reader, &name, ty)));
    }
    for &reader in usage.readers() {
        for call in module.calls_to(reader) {
            module.push_operand(call, value_in[&module.function_of(call)]);
        }
    }
    for load in usage.loads() {
        let b = module.before(load.inst);
        let (_, path) = b.access_path(load.pointer);
        let mut value = b.access(value_in[&b.function_of(load.inst)], path);
        match b.name(load.result) {
            Some(name) if load.pointer == var => value = b.let_(&name, value),
            _ => b.move_name(load.result, value),
        }
        b.replace_uses(load.result, value);
        b.remove(load.inst);
    }
}
