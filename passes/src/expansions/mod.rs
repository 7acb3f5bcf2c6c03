//! Builtin functions in terms of simpler ones, for the targets that lack them.

pub mod ballots;
pub mod bits;
pub mod packing;

use shaderpass::prelude::*;

/// A scalar as a vector like `like`.
pub fn widen(b: &Builder<'_>, value: Value, like: Value) -> Option<Value> {
    let (_, lanes) = b.ty(like).as_lanes()?;
    (lanes > 1 && b.ty(value).is_scalar()).then(|| b.splat(value, lanes))
}

/// The sum, or the union of bits, of the lanes of a vector.
pub fn reduce(b: &Builder<'_>, operator: BinaryOp, vector: Value) -> Option<Value> {
    (0..b.element_count(b.ty(vector))?)
        .map(|lane| b.access(vector, [lane]))
        .reduce(|total, lane| b.binary(operator, total, lane))
}

/// Whether an instruction is one of the commonest calls, which every target makes as it is.
pub fn is_common_call(module: &Module, inst: Inst) -> bool {
    use BuiltinFn::*;
    match module.op(inst) {
        Op::Builtin(Abs | Dot) => {
            module.result(inst).is_some_and(|it| module.ty(it).scalar() == Some(Scalar::F32))
        }
        Op::Builtin(function) => matches!(
            function,
            Min | Max
                | Clamp
                | Floor
                | Fract
                | Sqrt
                | InverseSqrt
                | Pow
                | Exp2
                | Log2
                | Sin
                | Cos
                | Cross
                | Length
                | Normalize
                | ArrayLength
        ),
        _ => false,
    }
}

/// The result of a call that neither SPIR-V nor HLSL can make.
pub fn expand(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    bits::on_other_widths(b, call).or_else(|| packing::bytes(b, call)).or_else(|| others(b, call))
}

fn others(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let scalar = call.args.first().and_then(|&first| b.ty(first).scalar());
    let find = |function, x| b.operand(b.builtin(function, [b.convert(x, Scalar::U32)]));
    Some(match (call.function, &call.args[..]) {
        (Abs, &[x]) if scalar?.is_unsigned() => x,
        (All | Any, &[x]) if b.ty(x).is_scalar() => x,
        (Dot, &[x, y]) if scalar?.is_integer() => reduce(b, BinaryOp::Add, b.mul(x, y))?,
        // Both searches give all ones where there is no bit.
        (CountLeadingZeros, &[x]) => b.convert(b.sub(31, find(FirstLeadingBit, x)), scalar?),
        (CountTrailingZeros, &[x]) => b.convert(b.min(find(FirstTrailingBit, x), 32), scalar?),
        (TextureSampleBaseClampToEdge, &[texture, sampler, coords]) => {
            // An external texture is left for the writer to refuse.
            if !matches!(b.type_kind(b.ty(texture)), TypeKind::Texture(it) if it.is_mipmapped()) {
                return None;
            }
            let margin = b.div(0.5, b.convert(b.texture_dimensions([texture]), Scalar::F32));
            let inside = b.clamp(coords, margin, b.sub(1, margin));
            b.texture_sample_level([texture, sampler, inside, b.operand(0.0)])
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

/// Keeps the bias of a sample within what WGSL allows. A device may allow more.
pub fn clamp_bias(b: &Builder<'_>, call: &BuiltinCall) {
    let Some(bias) = b.argument(call, "bias") else { return };
    if b.as_literal(bias).is_some_and(|known| (-16.0..=15.99).contains(&known.as_number())) {
        return;
    }
    // The same value may be other arguments too, so its place is counted from the end.
    let after = ["min_level", "offset"].into_iter().filter(|it| b.argument(call, it).is_some());
    let position = call.args.len() - 1 - after.count();
    b.wrap_operand(call.inst, position, |bias| b.clamp(bias, -16, 15.99));
}
