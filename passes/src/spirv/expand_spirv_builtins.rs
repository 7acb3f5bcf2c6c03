use shaderpass::prelude::*;

use super::narrow_bits;
use crate::DefineArithmetic;

/// Spells out the builtin functions and operators that SPIR-V 1.3 has no instruction for.
///
/// Among them are integer and packed dot products, packing to bytes, counting zeros, the bit
/// builtins on 16 and 64 bits, adding and converting matrices, and `workgroupUniformLoad`.
#[pass(allows(any), after(DefineArithmetic))]
pub fn expand_spirv_builtins(module: &mut Module) {
    module.rewrite(|b, inst: Inst| {
        b.function()?;
        match b.op(inst) {
            Op::Builtin(_) => {
                let call = b.view(inst)?;
                narrow_bits::expand(b, &call)
                    .or_else(|| packed(b, &call))
                    .or_else(|| builtin(b, &call))
            }
            op @ (Op::Binary(_) | Op::Convert) => {
                by_parts(b, op, &b.operands(inst), b.ty(b.result(inst)?))
            }
            _ => None,
        }
    });
}

/// A scalar as a vector like `like`.
fn widen(b: &Builder<'_>, value: Value, like: Value) -> Option<Value> {
    let (_, lanes) = b.ty(like).as_lanes()?;
    (lanes > 1 && b.ty(value).is_scalar()).then(|| b.splat(value, lanes))
}

fn by_parts(b: &Builder<'_>, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
    match (op, operands, ty.as_matrix()) {
        (Op::Binary(BinaryOp::Mul), &[lhs, rhs], _)
            if ty.scalar()?.is_integer() && b.ty(lhs) != b.ty(rhs) =>
        {
            Some(b.mul(widen(b, lhs, rhs).unwrap_or(lhs), widen(b, rhs, lhs).unwrap_or(rhs)))
        }
        (
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Convert,
            _,
            Some((scalar, columns, rows)),
        ) => {
            let column = |index: u32| {
                let parts: Vec<_> =
                    operands.iter().map(|&matrix| b.access(matrix, [index])).collect();
                b.value(op, &parts, Some(Type::vector(scalar, rows)))
            };
            Some(b.construct(ty, (0..columns).map(column)))
        }
        _ => None,
    }
}

/// The sum, or the union of bits, of the lanes of a vector.
fn reduce(b: &Builder<'_>, operator: BinaryOp, vector: Value) -> Option<Value> {
    (0..b.element_count(b.ty(vector))?)
        .map(|lane| b.access(vector, [lane]))
        .reduce(|total, lane| b.binary(operator, total, lane))
}

fn packed(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let unpack =
        |word, scalar| b.shr(b.convert(b.shl(b.splat(word, 4), [24, 16, 8, 0]), scalar), 24);
    let pack = |lanes| {
        reduce(b, BinaryOp::BitOr, b.shl(b.and(b.convert(lanes, Scalar::U32), 255), [0, 8, 16, 24]))
    };
    let dot = |x, y, scalar| reduce(b, BinaryOp::Add, b.mul(unpack(x, scalar), unpack(y, scalar)));
    match (call.function, &call.args[..]) {
        (Unpack4xI8, &[word]) => Some(unpack(word, Scalar::I32)),
        (Unpack4xU8, &[word]) => Some(unpack(word, Scalar::U32)),
        (Pack4xI8 | Pack4xU8, &[lanes]) => pack(lanes),
        (Pack4xI8Clamp, &[lanes]) => pack(b.clamp(lanes, -128, 127)),
        (Pack4xU8Clamp, &[lanes]) => pack(b.min(lanes, 255)),
        (Dot4I8Packed, &[x, y]) => dot(x, y, Scalar::I32),
        (Dot4U8Packed, &[x, y]) => dot(x, y, Scalar::U32),
        _ => None,
    }
}

fn builtin(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let scalar = call.args.first().and_then(|&first| b.ty(first).scalar());
    let find = |function, x| b.operand(b.builtin(function, [b.convert(x, Scalar::U32)]));
    Some(match (call.function, &call.args[..]) {
        (Saturate, &[x]) => b.clamp(x, 0, 1),
        (Abs, &[x]) if scalar?.is_unsigned() => x,
        (All | Any, &[x]) if b.ty(x).is_scalar() => x,
        (Dot, &[x, y]) if scalar?.is_integer() => reduce(b, BinaryOp::Add, b.mul(x, y))?,
        (Mix, &[x, y, amount]) => b.mix(x, y, widen(b, amount, x)?),
        (Select, &[if_false, if_true, condition]) => {
            b.select(if_false, if_true, widen(b, condition, if_true)?)
        }
        // Both searches give all ones where there is no bit.
        (CountLeadingZeros, &[x]) => b.convert(b.sub(31, find(FirstLeadingBit, x)), scalar?),
        (CountTrailingZeros, &[x]) => b.convert(b.min(find(FirstTrailingBit, x), 32), scalar?),
        (TextureSampleBaseClampToEdge, &[texture, sampler, coords]) => {
            // An external texture is left for the writer to refuse.
            matches!(b.type_kind(b.ty(texture)), TypeKind::Texture(kind) if kind.is_mipmapped())
                .then_some(())?;
            let margin = b.div(0.5, b.convert(b.texture_dimensions([texture]), Scalar::F32));
            b.texture_sample_level([
                texture,
                sampler,
                b.clamp(coords, margin, b.sub(1, margin)),
                b.operand(0.0),
            ])
        }
        (WorkgroupUniformLoad, &[pointer]) => {
            let is_atomic = matches!(b.type_kind(b.target(pointer)?.pointee), TypeKind::Atomic(_));
            b.remove(call.inst);
            b.workgroup_barrier();
            let value = if is_atomic { b.atomic_load(pointer) } else { b.load(pointer) };
            b.workgroup_barrier();
            value
        }
        _ => return None,
    })
}
