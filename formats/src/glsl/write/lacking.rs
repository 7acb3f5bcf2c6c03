//! What OpenGL's GLSL lacks, where naga would not say so.

use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

use super::Version;

/// The formats of an image in GLSL ES. Only the first three can be both read and written.
const FORMATS_OF_ES: [TexelFormat; 13] = {
    use TexelFormat::*;
    [
        R32Float,
        R32Sint,
        R32Uint,
        Rgba8Unorm,
        Rgba8Snorm,
        Rgba8Sint,
        Rgba8Uint,
        Rgba16Float,
        Rgba16Sint,
        Rgba16Uint,
        Rgba32Float,
        Rgba32Sint,
        Rgba32Uint,
    ]
};

/// What a module's author asks for and GLSL ES cannot answer.
pub fn query_of_es(module: &Module, entry: &str) -> Option<(Origin, String)> {
    let functions = module.analysis::<CallGraph>().reachable_from(module.find_function(entry));
    let mut insts = functions.into_iter().flat_map(|function| module.walk(module.body(function)));
    insts.find_map(|inst| match module.op(inst) {
        Op::Builtin(function @ (BuiltinFn::TextureNumLevels | BuiltinFn::TextureNumSamples)) => {
            Some((module.origin(inst), format!("`{function}` in GLSL ES")))
        }
        _ => None,
    })
}

/// The first such thing in a lowered module, with its place.
pub fn first(module: &Module, version: Version) -> Option<(Origin, String)> {
    let is_es = version.is_es();
    for entry in module.entry_points() {
        for IoField { io, .. } in [module.inputs(entry), module.outputs(entry)].concat() {
            let is_distance =
                matches!(io.builtin, Some(Builtin::ClipDistances | Builtin::CullDistances));
            let is_too_new = version.is_old()
                && matches!(io.builtin, Some(Builtin::SampleIndex | Builtin::SampleMask));
            let is_of_draw = matches!(
                io.builtin,
                Some(Builtin::BaseVertex | Builtin::BaseInstance | Builtin::DrawIndex)
            );
            if io.interpolation == Some(Interpolation::PerVertex)
                || is_of_draw
                || is_too_new
                || is_es && is_distance
            {
                return Some((
                    module.function_origin(entry),
                    format!("`{}`", io.to_string().trim_end()),
                ));
            }
        }
    }
    for call in module.find_all::<BuiltinCall>() {
        if version.is_old() && is_newer(call.function) {
            return Some((
                module.origin(call.inst),
                format!("`{}` in this version", call.function),
            ));
        }
        if let Some(texture) = module.argument(&call, "texture")
            && let TypeKind::Texture(texture) = module.type_kind(module.ty(texture))
            && is_lacking_call(module, &call, texture)
        {
            return Some((
                module.origin(call.inst),
                format!("`{}` of this `{texture}`", call.function),
            ));
        }
    }
    crate::via_naga::printing::first_of_type(module, |kind| {
        let is_multisampled = matches!(kind, TypeKind::Texture(texture) if texture.multisampled);
        is_lacking_type(kind, is_es) || is_es && version.is_old() && is_multisampled
    })
}

fn is_newer(function: BuiltinFn) -> bool {
    use BuiltinFn::*;
    function.family() == Family::Bits
        || matches!(function, Frexp | Ldexp | TextureGather | TextureGatherCompare)
        || matches!(function, Dot4I8Packed | Dot4U8Packed | Unpack4xI8 | Unpack4xU8)
}

fn is_lacking_call(module: &Module, call: &BuiltinCall, texture: Texture) -> bool {
    let only_compares =
        texture.class == TextureClass::Depth && call.function.effects() != Effects::Pure;
    let is_cube_array = texture.dimension == Dimension::Cube && texture.arrayed;
    let has_offset_in_layer = texture.arrayed && module.argument(call, "offset").is_some();
    call.function == BuiltinFn::TextureSampleCompare && has_offset_in_layer
        || only_compares && module.argument(call, "depth").is_none()
        || call.function == BuiltinFn::TextureSampleCompareLevel && is_cube_array
}

fn is_lacking_type(kind: TypeKind, is_es: bool) -> bool {
    match kind {
        TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix(scalar, ..) => {
            scalar.size() != 4 && (is_es || scalar != Scalar::F64)
        }
        TypeKind::Atomic(scalar) => !matches!(scalar, Scalar::I32 | Scalar::U32),
        TypeKind::Texture(Texture { class: TextureClass::Storage(format, access), .. })
            if is_es =>
        {
            let formats = if access.reads() && access.writes() { 3 } else { FORMATS_OF_ES.len() };
            !FORMATS_OF_ES[..formats].contains(&format)
        }
        TypeKind::Texture(texture) => texture.class == TextureClass::External,
        TypeKind::BindingArray { .. }
        | TypeKind::AccelerationStructure { .. }
        | TypeKind::RayQuery { .. } => true,
        _ => false,
    }
}
