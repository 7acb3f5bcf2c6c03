use shaderpass::Diagnostic;
use shaderpass::internals::{Dialect, Family};
use shaderpass::prelude::*;

/// Fails, at its place in the shader, on the first thing that WebGPU cannot do.
///
/// That is a type, a builtin or a stage rule of Vulkan or of wgpu alone, or a barrier in control
/// flow that may not be uniform. The WGSL writer refuses the few forms that WGSL cannot even spell.
/// It also has that writer enable subgroups, as browsers demand.
#[pass]
pub fn require_webgpu(module: &mut Module) -> PassResult {
    let fail = |origin, what: String| {
        Err(Diagnostic::new(format!("WebGPU has no {what}")).at(module.source(), origin, "").into())
    };
    let is_foreign = module.types_holding(|ty| is_foreign_type(module, ty));
    let mut uses_subgroups = false;
    for entry in module.entry_points() {
        let origin = module.function_origin(entry);
        for IoField { io, ty, param, .. } in [module.inputs(entry), module.outputs(entry)].concat()
        {
            uses_subgroups |= io.builtin.is_some_and(|it| OF_SUBGROUPS.contains(&it));
            let mut users = param.into_iter().flat_map(|param| module.uses(param));
            let origin = users.next().map_or(origin, |user| module.origin(user.inst));
            if io.builtin.is_some_and(|it| !PLAIN.contains(&it) && !OF_SUBGROUPS.contains(&it))
                || io.interpolation == Some(Interpolation::PerVertex)
            {
                return fail(origin, format!("`{}`", io.to_string().trim_end()));
            }
            if is_foreign[ty] {
                return fail(origin, format!("`{}`", module.type_name(ty)));
            }
        }
        if module.early_depth_test(entry).is_some() {
            return fail(origin, "way to force an early depth test".into());
        }
    }
    for inst in module.find_all::<Inst>() {
        let values = module.result(inst).into_iter().chain(module.operands(inst).iter().copied());
        if let Some(ty) = values.map(|it| module.ty(it)).find(|&ty| is_foreign[ty]) {
            let name = module.type_name(innermost(module, &is_foreign, ty));
            return fail(module.origin(inst), format!("`{name}`"));
        }
        match module.op(inst) {
            Op::DebugPrintf(_) => return fail(module.origin(inst), "`debugPrintf`".into()),
            Op::Builtin(function) if function.dialect() != Dialect::Wgsl => {
                return fail(module.origin(inst), format!("`{function}`"));
            }
            Op::Builtin(function) => uses_subgroups |= function.family() == Family::Subgroup,
            _ => {}
        }
    }
    for (entry, written) in module.globals_used_by_entry_points(is_writable) {
        if let (Some(Stage::Vertex), Some(def)) =
            (module.stage(entry), written.first().and_then(|&var| module.def(var)))
        {
            return fail(module.origin(def), "resource that a vertex stage can write".into());
        }
    }
    if let Some(violation) =
        Uniformity::violations(module).into_iter().find(|it| it.severity() == Severity::Error)
    {
        return Err(violation.diagnostic(module).note("WebGPU has no way round this").into());
    }
    if uses_subgroups {
        module.enable_extension("subgroups");
    }
    Ok(())
}

const PLAIN: [Builtin; 14] = {
    use Builtin::*;
    [
        Position,
        VertexIndex,
        InstanceIndex,
        ClipDistances,
        FrontFacing,
        FragDepth,
        PrimitiveIndex,
        SampleIndex,
        SampleMask,
        GlobalInvocationId,
        LocalInvocationId,
        LocalInvocationIndex,
        WorkgroupId,
        NumWorkgroups,
    ]
};

const OF_SUBGROUPS: [Builtin; 4] = {
    use Builtin::*;
    [NumSubgroups, SubgroupId, SubgroupSize, SubgroupInvocationId]
};

fn is_foreign_type(module: &Module, ty: Type) -> bool {
    use Scalar::*;
    match module.type_kind(ty) {
        TypeKind::Atomic(scalar) => !matches!(scalar, I32 | U32),
        TypeKind::Pointer(to) => to.space == AddressSpace::Immediate,
        TypeKind::Texture(texture) => {
            matches!(texture.class, TextureClass::Storage(_, AccessMode::Atomic))
                || !matches!(texture.scalar(), F32 | I32 | U32)
        }
        TypeKind::BindingArray { .. }
        | TypeKind::AccelerationStructure { .. }
        | TypeKind::RayQuery { .. } => true,
        _ => ty.scalar().is_some_and(|it| !matches!(it, Bool | I32 | U32 | F16 | F32)),
    }
}

/// The part of a type that is to blame.
fn innermost(module: &Module, is_foreign: &Table<Type, bool>, mut ty: Type) -> Type {
    while let Some(part) = module.type_parts(ty).find(|&part| is_foreign[part]) {
        ty = part;
    }
    ty
}

fn is_writable(module: &Module, var: Value) -> bool {
    match module.type_kind(module.ty(var)) {
        TypeKind::Pointer(to) => to.space == AddressSpace::Storage && to.access.writes(),
        TypeKind::Texture(Texture { class: TextureClass::Storage(_, access), .. }) => {
            access.writes()
        }
        _ => false,
    }
}
