use shaderpass::prelude::*;

use crate::buffers::retype::{add_twin, buffers, with_resource_type};
use crate::{ShaderIoSpirv, SpecializePointerArguments, SplitUniformMatrices};

/// Makes the type of every buffer a block struct, as Vulkan asks.
///
/// A struct that is inside no other type becomes the block itself. Anything else becomes the one
/// member of a new struct, which leaves its bytes where they were.
#[pass(allows(any), after(ShaderIoSpirv, SpecializePointerArguments, SplitUniformMatrices))]
pub fn wrap_buffers_in_blocks(module: &mut Module) {
    let mut is_nested = Table::<Type, bool>::new();
    for whole in module.types().filter(|&ty| module.is_aggregate(ty)) {
        for part in module.type_parts(whole) {
            is_nested[part] = true;
        }
    }
    let (mut direct, mut wrapped) = (Vec::new(), Vec::new());
    for (var, pointer) in buffers(module, AddressSpace::is_host_shared) {
        let ty = module.resource_type(pointer.pointee);
        if module.type_kind(ty) == TypeKind::Struct && !is_nested[ty] {
            direct.push(ty);
        } else {
            wrapped.push((var, pointer, ty));
        }
    }
    for ty in direct {
        module.set_block(ty);
    }
    for (var, pointer, ty) in wrapped {
        let name = format!("{}_block", module.name(var.result).unwrap_or("buffer"));
        let block = module.add_struct(&name, [Member::new("inner", ty)]);
        module.set_block(block);
        let pointee = with_resource_type(module, pointer.pointee, block);
        let twin = add_twin(module, var, Pointer { pointee, ..pointer });
        for Use { inst, index } in module.uses(var.result) {
            let b = module.before(inst);
            let Some(mut access) = b.view::<Access>(inst) else {
                b.set_operand(inst, index, b.access(twin, [0]));
                continue;
            };
            access.indices.insert(usize::from(pointee != block), b.operand(0_u32));
            b.replace_uses(access.result, b.access(twin, access.indices));
            b.remove(inst);
        }
        module.remove(var.inst);
    }
}
