use shaderpass::prelude::*;

use crate::buffers::parts::check_splittable;
use crate::io::variables::builtin_input;

/// Zeroes the workgroup memory that each compute entry point uses, before anything else runs.
///
/// The invocations share the elements of each array among them, and then meet at a barrier.
#[pass(allows(any))]
pub fn zero_workgroup_memory(module: &mut Module) -> PassResult {
    let is_shared = |module: &Module, var| {
        module.target(var).is_some_and(|to| to.space == AddressSpace::Workgroup)
    };
    for (entry, vars) in module.globals_used_by_entry_points(is_shared) {
        if vars.is_empty() {
            continue;
        }
        let Some(size) = module.workgroup_size(entry) else { continue };
        check_splittable(module, vars.iter().filter_map(|&var| Some((module.def(var)?, var))))?;
        let b = module.at_start(entry);
        let lane = builtin_input(&b, entry, Builtin::LocalInvocationIndex, Type::U32);
        let known = size
            .iter()
            .try_fold(1_u32, |product, &extent| product.checked_mul(b.as_index(extent)?));
        let product = || {
            size.iter().fold(b.operand(1_u32), |product, &extent| {
                b.mul(product, b.convert(extent, Scalar::U32))
            })
        };
        let team = Team { lane, size: known.map_or_else(product, |size| b.operand(size)) };
        for var in vars {
            zero(&b, var, Some(team));
        }
        b.workgroup_barrier();
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Team {
    lane: Value,
    size: Value,
}

/// With no team, one invocation does it all.
fn zero(b: &Builder<'_>, pointer: Value, team: Option<Team>) {
    let Some(Pointer { pointee: ty, .. }) = b.target(pointer) else { return };
    let is_small = b.is_constructible(ty) && b.size_of(ty) <= 64;
    match (b.type_kind(ty), team) {
        (TypeKind::Array { length, .. }, _) if team.is_some() || !is_small => {
            let count = match length {
                ArrayLength::Override(count) => b.convert(count, Scalar::U32),
                _ => b.operand(b.element_count(ty).unwrap_or(0)),
            };
            let (first, step) =
                team.map_or((b.operand(0_u32), b.operand(1_u32)), |team| (team.lane, team.size));
            b.for_range(first, count, step, |index| zero(b, b.access(pointer, [index]), None));
        }
        (TypeKind::Struct, _) if !is_small => {
            for member in 0..b.element_count(ty).unwrap_or(0) {
                zero(b, b.access(pointer, [member]), team);
            }
        }
        (_, Some(team)) => _ = b.if_then(b.eq(team.lane, 0), || zero(b, pointer, None)),
        (TypeKind::Atomic(_), None) => b.atomic_store(pointer, 0),
        (_, None) => b.store(pointer, b.zero(ty)),
    }
}
