//! Layouts that SPIR-V and GLSL can state, and that WGSL reaches only by padding.
//!
//! An array with a wider stride than WGSL's is written as an array of one-member structs. A struct
//! whose first member is not at offset 0 gets a member in front of it.

use shaderpass_runtime::prelude::*;

pub fn has_wide_stride(module: &Module, ty: Type) -> bool {
    matches!(module.type_kind(ty), TypeKind::Array { element, stride, .. } if stride != module.stride_of(element))
}

pub fn has_leading_gap(module: &Module, ty: Type) -> bool {
    module.offset_of(ty, 0).is_some_and(|offset| offset > 0)
}

/// The members that are written for a struct, or for the element of an array with a wide stride.
/// The one that fills a leading gap is last, so that the others keep their numbers.
pub fn written_members(module: &Module, ty: Type) -> Vec<Member> {
    let sized = |name, ty, size| {
        let mut member = Member::new(name, ty);
        member.size = Some(size);
        member
    };
    if let TypeKind::Array { element, stride, .. } = module.type_kind(ty) {
        return vec![sized("element", element, stride)];
    }
    let mut members = module.members(ty);
    for index in 0..members.len() {
        let Some(offset) = members[index].offset else { continue };
        members[index].align.take_if(|align| !offset.is_multiple_of(*align));
        if let Some(before) = index.checked_sub(1) {
            members[before].size = module.offset_of(ty, before as u32).map(|start| offset - start);
        }
    }
    if let Some(gap) = module.offset_of(ty, 0).filter(|&gap| gap > 0) {
        let ty = if gap.is_multiple_of(4) { Type::U32 } else { Type::F16 };
        members.push(sized("padding", ty, gap));
    }
    members
}
