use shaderpass::prelude::*;

use super::byte_place::{BytePlace, add_twins, elements};
use crate::buffers::retype::{accesses, retire};
use crate::{SpecializePointerArguments, SplitBufferAccesses};

/// The size of a register of a constant buffer.
const ROW: u32 = 16;

/// Makes each uniform buffer an `array<vec4u, N>`, from which loads pick their bits.
///
/// HLSL packs the members of a constant buffer by rules of its own, and these rows are the one
/// shape on which it agrees with WGSL. Each buffer of a binding array is a struct of such an array.
///
/// ```wgsl
/// let gain = light.gain;
/// ```
///
/// becomes, where `gain` is at byte 20,
///
/// ```wgsl
/// let gain = bitcast<f32>(light[1].y);
/// ```
#[pass(allows(any), after(SpecializePointerArguments, SplitBufferAccesses))]
pub fn flatten_uniform_buffers(module: &mut Module) -> PassResult {
    let is_uniform = |space| space == AddressSpace::Uniform;
    let twins = add_twins(module, is_uniform, |module, var, old| {
        let rows = module.array_type(Type::VEC4U, module.size_of(old).div_ceil(ROW));
        if module.target(var.result)?.pointee == old {
            return (rows != old).then_some(rows);
        }
        let name = format!("{}_rows", module.name(var.result).unwrap_or("buffer"));
        Some(module.add_struct(&name, [Member::new("rows", rows)]))
    });
    if twins.is_empty() {
        return Ok(());
    }
    let work = accesses(module, twins.keys().copied(), |_| true);
    module.rewrite_each(work, |b, Load { pointer, result, .. }: Load| {
        let ty = b.ty(result);
        if b.is_aggregate(ty) {
            return None;
        }
        let mut place = BytePlace::of(b, &twins, pointer)?;
        if !b.is_global(place.buffer) {
            place.buffer = b.access(place.buffer, [0]);
        }
        Some(load(b, &place, 0, ty))
    });
    retire(module, |var| twins.contains_key(var))
}

fn load(b: &Builder<'_>, place: &BytePlace, further: u32, ty: Type) -> Value {
    let strides_fit = |unit| place.terms.iter().all(|(_, stride)| stride.is_multiple_of(unit));
    let (offset, size) = (place.constant + further, b.size_of(ty));
    let as_ty = |bits| if b.ty(bits) == ty { bits } else { b.bitcast(bits, ty) };
    let row = |further| b.load(b.access(place.buffer, [place.offset(b, further, ROW)]));
    let fills_words = !ty.is_matrix() && size.is_multiple_of(4) && offset % ROW + size <= ROW;
    if fills_words && strides_fit(ROW) {
        let lanes = &"xyzw"[(offset % ROW / 4) as usize..][..size as usize / 4];
        return as_ty(if size == ROW { row(further) } else { b.swizzle(row(further), lanes) });
    }
    if !ty.is_scalar() {
        return b
            .construct(ty, elements(b, ty).map(|(part, at)| load(b, place, further + at, part)));
    }
    let word = |further: u32| {
        if strides_fit(ROW) {
            return b.access(row(further), [(place.constant + further) % ROW / 4]);
        }
        let byte = place.offset(b, further, 1);
        b.load(b.access(place.buffer, [b.shr(byte, 4), b.and(b.shr(byte, 2), 3)]))
    };
    as_ty(match size {
        2 if strides_fit(4) => b.convert(b.shr(word(further), offset % 4 * 8), Scalar::U16),
        2 => {
            let shift = b.shl(b.and(place.offset(b, further, 1), 2), 3);
            b.convert(b.shr(word(further), shift), Scalar::U16)
        }
        4 => word(further),
        _ => b.construct(Type::VEC2U, [word(further), word(further + 4)]),
    })
}
