//! Whether `std140` and `std430` put each byte where the module has it. GLSL ES can state no other
//! offset or stride.

use shaderpass_runtime::prelude::*;

/// A size and an alignment.
type Extent = (u32, u32);

pub fn has_misfit(module: &Module, space: AddressSpace) -> bool {
    let least = if space == AddressSpace::Uniform { 16 } else { 1 };
    let mut extents = Table::<Type, Option<Extent>>::new();
    for ty in module.types() {
        extents[ty] = extent(module, &extents, ty, least);
    }
    let mut held = module.globals_in(space).into_iter().filter_map(|var| module.target(var));
    held.any(|to| extents[module.resource_type(to.pointee)].is_none())
}

/// None if GLSL would lay it out in another way. Arrays and structs are aligned to at least `least`.
fn extent(
    module: &Module,
    known: &Table<Type, Option<Extent>>,
    ty: Type,
    least: u32,
) -> Option<Extent> {
    let (part, stride) = match module.type_kind(ty) {
        TypeKind::Struct => {
            let (mut end, mut align) = (0_u32, least);
            for (index, member) in (0..).zip(module.type_parts(ty)) {
                let ((size, own), offset) = known[member].zip(module.offset_of(ty, index))?;
                if end.checked_next_multiple_of(own)? != offset {
                    return None;
                }
                (end, align) = (offset.checked_add(size)?, align.max(own));
            }
            return Some((end.checked_next_multiple_of(align)?, align));
        }
        TypeKind::Array { element, stride, .. } => (known[element]?, stride),
        TypeKind::Matrix(scalar, _, rows) => {
            let column = Type::vector(scalar, rows);
            ((module.size_of(column), module.align_of(column)), module.stride_of(column))
        }
        _ => return Some((module.size_of(ty), module.align_of(ty).max(1))),
    };
    let align = part.1.max(least);
    (part.0.checked_next_multiple_of(align)? == stride).then(|| (module.size_of(ty), align))
}
