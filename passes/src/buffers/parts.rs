//! Refusing to split a type into more parts than any shader could hold.

use shaderpass::limits::SPLIT_PARTS;
use shaderpass::prelude::*;

/// Arrays up to this long are split without a loop.
pub const LONGEST_UNROLLED: u32 = 4;

/// Checks what each of these pointers points to. Structs that double at each level soon fail.
pub fn check_splittable(
    module: &Module,
    pointers: impl IntoIterator<Item = (Inst, Value)>,
) -> PassResult {
    let mut parts = Table::<Type, u32>::new();
    for ty in module.types().filter(|ty| ty.scalar().is_none()) {
        let inner =
            module.type_parts(ty).map(|part| parts[part].max(1)).fold(0, u32::saturating_add);
        let is_array = matches!(module.type_kind(ty), TypeKind::Array { .. });
        let copies =
            module.element_count(ty).filter(|&count| is_array && count <= LONGEST_UNROLLED);
        parts[ty] = inner.saturating_mul(copies.unwrap_or(1)).max(1);
    }
    let Some((inst, _)) = pointers.into_iter().find(|&(_, it)| parts[module.ty(it)] > SPLIT_PARTS)
    else {
        return Ok(());
    };
    Err(module
        .diagnose(inst, format!("this has more parts than the limit of {SPLIT_PARTS}"))
        .into())
}
