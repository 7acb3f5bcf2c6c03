use shaderpass::prelude::*;

use super::range::Ranges;

const CUBE_FACES: u32 = 6;

/// Keeps every index, and every texel that is loaded, in range.
///
/// An index that is provably in range is left alone: a constant, a masked value, or the counter of
/// a plain loop. So are the coordinates of a texture store, which APIs discard when out of range,
/// an index into a binding array of unknown length, and the sample of an input attachment.
///
/// A load that is `@zero_outside`, as those of SPIR-V and GLSL are, gives zero where it strayed.
#[pass(allows(any))]
pub fn clamp_indices(module: &mut Module, ranges: &Ranges) {
    module.rewrite_each(module.find_where(may_stray), |b, inst: Inst| {
        if let Some(access) = b.view(inst) {
            clamp_access(b, ranges, &access);
        } else if let Some(call) = b.view(inst) {
            clamp_texel(b, &call);
            return zero_if_clamped(b, &call);
        }
        None
    });
}

/// A constant index is in range, unless the length is not known yet.
#[inline]
fn may_stray(module: &Module, inst: Inst) -> bool {
    match (module.op(inst), module.operands(inst)) {
        (Op::Access, [base, indices @ ..]) => {
            let whole = module.target(*base).map_or(module.ty(*base), |to| to.pointee);
            let step = |ty, &index| {
                let (known, _) = module.as_index(index).zip(module.element_count(ty))?;
                module.element_type(ty, known)
            };
            if module.is_constructible(whole) {
                !indices.iter().all(|&it| module.is_constant(it))
            } else {
                indices.iter().try_fold(whole, step).is_none()
            }
        }
        (op, _) => matches!(op, Op::Builtin(BuiltinFn::TextureLoad | BuiltinFn::TextureDimensions)),
    }
}

/// `min(index, count - 1)`, compared without a sign.
fn clamp(b: &Builder<'_>, index: Value, count: Value) -> Value {
    let as_u32 = |value| {
        if b.ty(value).scalar() == Some(Scalar::U32) {
            value
        } else {
            b.convert(value, Scalar::U32)
        }
    };
    let last =
        b.as_index(count).map_or_else(|| b.sub(as_u32(count), 1), |count| b.operand(count - 1));
    let index = b.as_index(index).map_or_else(|| as_u32(index), |known| b.operand(known));
    b.value(Op::Builtin(BuiltinFn::Min), &[index, last], None)
}

fn clamp_access(b: &Builder<'_>, ranges: &Ranges, access: &Access) {
    let mut ty = b.target(access.base).map_or(b.ty(access.base), |to| to.pointee);
    for (position, &index) in access.indices.iter().enumerate() {
        // Every array has a first element.
        if !ranges.is_below(b, index, b.element_count(ty).unwrap_or(1)) {
            b.wrap_operand(access.inst, position + 1, |index| {
                let count = match b.type_kind(ty) {
                    TypeKind::Array { length: ArrayLength::Runtime, .. } => Some(b.array_length(
                        b.access(access.base, &b.operands(access.inst)[1..=position]),
                    )),
                    TypeKind::Array { length: ArrayLength::Override(count), .. }
                    | TypeKind::BindingArray { length: ArrayLength::Override(count), .. } => {
                        Some(count)
                    }
                    _ => b.element_count(ty).map(|count| b.operand(count)),
                };
                count.map_or(index, |count| clamp(b, index, count))
            });
        }
        ty = b.element_type(ty, b.as_index(index).unwrap_or(0)).unwrap_or(Type::INVALID);
    }
}

fn clamp_texel(b: &Builder<'_>, call: &BuiltinCall) {
    let texture = call.args[0];
    let TypeKind::Texture(Texture { dimension, .. }) = b.type_kind(b.ty(texture)) else { return };
    // It has no size to ask for.
    if dimension == Dimension::Attachment {
        return;
    }
    let names = ["coords", "layer", "level", "sample"]
        .into_iter()
        .filter(|name| b.argument(call, name).is_some());
    let mut level = None;
    // Backwards, since the size depends on the level.
    for (position, name) in (1..call.args.len()).rev().zip(names.rev()) {
        if !b.is_zero(call.args[position]) {
            b.wrap_operand(call.inst, position, |index| {
                let count = match name {
                    "coords" => {
                        let size = b.texture_dimensions([texture].into_iter().chain(level));
                        if dimension == Dimension::Cube {
                            b.construct(Type::VEC3U, [size, b.operand(CUBE_FACES)])
                        } else {
                            size
                        }
                    }
                    "layer" => b.texture_num_layers(texture),
                    "level" => b.texture_num_levels(texture),
                    _ => b.texture_num_samples(texture),
                };
                clamp(b, index, count)
            });
        }
        if name == "level" {
            level = Some(b.operands(call.inst)[position]);
        }
    }
}

/// What replaces a load that is `@zero_outside`. `call` has its arguments from before the clamps.
fn zero_if_clamped(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let texel = call.result.filter(|&it| b.attributes(it).zero_outside)?;
    let args = b.operands(call.inst).to_vec();
    let mut is_inside = None;
    for (&given, &clamped) in call.args.iter().zip(&args) {
        if given != clamped {
            let is_same = b.eq(b.convert(given, Scalar::U32), clamped);
            let is_same = if b.ty(is_same).is_scalar() { is_same } else { b.all(is_same) };
            is_inside = Some(is_inside.map_or(is_same, |others| b.and(others, is_same)));
        }
    }
    let is_inside = is_inside?;
    let zero = match b.type_kind(b.ty(call.args[0])) {
        // A format that has no alpha gives 1 for it.
        TypeKind::Texture(Texture { class: TextureClass::Storage(format, _), .. })
            if format.channels() < 4 =>
        {
            let opaque = b.construct(Type::VEC4U, [0_u32, 0, 0, 1]);
            b.convert(opaque, b.ty(texel).scalar().unwrap_or(Scalar::F32))
        }
        _ => b.zero(b.ty(texel)),
    };
    Some(b.select(zero, b.texture_load(args), is_inside))
}
