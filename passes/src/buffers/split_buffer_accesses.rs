use shaderpass::prelude::*;

use super::parts::{LONGEST_UNROLLED, check_splittable};
use super::retype::accesses;

/// Loads and stores the structs and arrays of buffers part by part.
///
/// A store then leaves padding untouched, as WGSL promises, so a matrix of three rows is stored by
/// column too. And no value has a type with an explicit layout, which Vulkan allows only in buffers.
#[pass(allows(any))]
pub fn split_buffer_accesses(module: &mut Module) -> PassResult {
    let has_parts = |pointer| {
        let is_whole = |to: Pointer| to.space.is_host_shared() && to.pointee.as_lanes().is_none();
        module.target(pointer).is_some_and(is_whole)
    };
    let params = module.functions().into_iter().flat_map(|function| module.params(function));
    let mut wholes = accesses(module, params.chain(module.globals()), has_parts);
    wholes.retain(|&inst| matches!(module.op(inst), Op::Load | Op::Store));
    if wholes.is_empty() {
        return Ok(());
    }
    check_splittable(module, wholes.iter().map(|&inst| (inst, module.operands(inst)[0])))?;
    module.rewrite_each(wholes, |b, inst: Inst| {
        let operands = b.operands(inst);
        let ty = b.target(operands[0])?.pointee;
        match operands[..] {
            [pointer] if b.is_aggregate(ty) => return Some(load_in_parts(b, pointer, ty)),
            [pointer, value] if has_parts_to_store(b, ty) => {
                store(b, pointer, value);
                b.remove(inst);
            }
            _ => {}
        }
        None
    });
    Ok(())
}

fn has_parts_to_store(b: &Builder<'_>, ty: Type) -> bool {
    b.is_aggregate(ty) || matches!(ty.as_matrix(), Some((_, _, 3)))
}

/// The number of parts, and whether a loop goes over them.
fn parts(b: &Builder<'_>, ty: Type) -> (u32, bool) {
    let count = b.element_count(ty).unwrap_or(0);
    (count, count > LONGEST_UNROLLED && b.type_kind(ty) != TypeKind::Struct)
}

/// The value of the type `ty` at a pointer, from loads of scalars, vectors and matrices alone.
pub(super) fn load_in_parts(b: &Builder<'_>, pointer: Value, ty: Type) -> Value {
    if !b.is_aggregate(ty) {
        return b.load(pointer);
    }
    let part = |index: Value| {
        let ty = b.element_type(ty, b.as_index(index).unwrap_or(0)).unwrap_or(Type::INVALID);
        load_in_parts(b, b.access(pointer, [index]), ty)
    };
    let (count, needs_loop) = parts(b, ty);
    if !needs_loop {
        return b.construct(ty, (0..count).map(|index| part(b.operand(index))));
    }
    let copy = b.zeroed_var("copy", ty);
    b.for_range(0, count, 1, |index| b.store(b.access(copy, [index]), part(index)));
    b.load(copy)
}

fn store(b: &Builder<'_>, pointer: Value, value: Value) {
    let part = |index: Value| store(b, b.access(pointer, [index]), b.access(value, [index]));
    if !has_parts_to_store(b, b.ty(value)) {
        return b.store(pointer, value);
    }
    let (count, needs_loop) = parts(b, b.ty(value));
    if needs_loop {
        b.for_range(0, count, 1, part);
    } else {
        for index in 0..count {
            part(b.operand(index));
        }
    }
}
