use shaderpass::internals::Family;
use shaderpass::prelude::*;

use crate::DefineArithmetic;
use crate::expansions::{self, bits, packing, reduce};

/// Spells out the builtin functions and operators that HLSL lacks, or defines otherwise.
///
/// Among them are bit fields, packing, `modf`, `frexp`, the inverse hyperbolic functions, the
/// remainder of floats, bitcasts between lanes of different widths, and `atomicSub`.
#[pass(allows(any), after(DefineArithmetic))]
pub fn expand_hlsl_builtins(module: &mut Module) {
    let may_be_missing = |module: &Module, inst| {
        let lanes = |value: Option<Value>| Some(module.ty(value?).as_lanes()?.1);
        match module.op(inst) {
            Op::Bitcast => {
                lanes(module.result(inst)) != lanes(module.operands(inst).first().copied())
            }
            Op::Builtin(_) => !expansions::is_common_call(module, inst),
            op => op == Op::Binary(BinaryOp::Rem),
        }
    };
    module.rewrite_each(module.find_where(may_be_missing), |b, inst: Inst| match b.op(inst) {
        Op::Builtin(_) => {
            b.function()?;
            let call = b.view(inst)?;
            (expansions::expand(b, &call))
                .or_else(|| bits::field(b, &call))
                .or_else(|| packing::normalized(b, &call))
                .or_else(|| builtin(b, &call))
        }
        Op::Binary(BinaryOp::Rem) => {
            let Binary { lhs, rhs, .. } = b.view(inst)?;
            let is_float = b.ty(lhs).scalar()?.is_float();
            is_float.then(|| b.sub(lhs, b.mul(b.trunc(b.div(lhs, rhs)), rhs)))
        }
        Op::Bitcast => regroup(b, b.view(inst)?),
        _ => None,
    });
}

fn builtin(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let scalar = call.args.first().and_then(|&first| b.ty(first).scalar());
    let result = call.result.map(|result| b.ty(result));
    let replacing = |value| {
        b.remove(call.inst);
        value
    };
    Some(match (call.function, &call.args[..]) {
        (Abs, &[x]) if scalar?.is_signed() => b.max(x, b.neg(x)),
        (Asinh, &[x]) => b.mul(b.sign(x), b.log(b.add(b.abs(x), b.sqrt(b.fma(x, x, 1))))),
        (Acosh, &[x]) => b.log(b.add(x, b.sqrt(b.fma(x, x, -1)))),
        (Atanh, &[x]) => b.mul(b.log(b.div(b.add(1, x), b.sub(1, x))), 0.5),
        (Dot, &[x, y]) if scalar? == Scalar::F64 => reduce(b, BinaryOp::Add, b.mul(x, y))?,
        (Modf, &[x]) => {
            let whole = b.trunc(x);
            b.construct(result?, [b.sub(x, whole), whole])
        }
        (Frexp, &[x]) => b.construct(result?, frexp(b, x, scalar?)),
        // In two steps, so that the factor itself does not overflow.
        (Ldexp, &[x, exponent]) => {
            let (half, scalar) = (b.shr(exponent, 1), scalar?);
            let factor = |exponent| b.exp2(b.convert(exponent, scalar));
            b.mul(b.mul(x, factor(half)), factor(b.sub(exponent, half)))
        }
        (FwidthCoarse, &[x]) => b.add(b.abs(b.dpdx_coarse(x)), b.abs(b.dpdy_coarse(x))),
        (FwidthFine, &[x]) => b.add(b.abs(b.dpdx_fine(x)), b.abs(b.dpdy_fine(x))),
        (AtomicSub, &[atomic, amount]) => replacing(b.atomic_add(atomic, b.sub(0, amount))),
        (SubgroupInclusiveAdd, &[x]) => replacing(b.add(b.subgroup_exclusive_add(x), x)),
        (SubgroupInclusiveMul, &[x]) => replacing(b.mul(b.subgroup_exclusive_mul(x), x)),
        (SubgroupInclusiveAnd, &[x]) => replacing(b.and(b.subgroup_exclusive_and(x), x)),
        (SubgroupInclusiveOr, &[x]) => replacing(b.or(b.subgroup_exclusive_or(x), x)),
        (SubgroupInclusiveXor, &[x]) => replacing(b.xor(b.subgroup_exclusive_xor(x), x)),
        (function, _) if function.family() == Family::TextureSample => {
            expansions::clamp_bias(b, call);
            return None;
        }
        _ => return None,
    })
}

/// The fraction and the exponent, from the bits. A subnormal number counts as zero.
fn frexp(b: &Builder<'_>, x: Value, scalar: Scalar) -> [Value; 2] {
    if scalar == Scalar::F16 {
        let [fraction, exponent] = frexp(b, b.convert(x, Scalar::F32), Scalar::F32);
        return [b.convert(fraction, scalar), exponent];
    }
    let (digits, ones) = if scalar == Scalar::F64 { (52, 0x7ff_u64) } else { (23, 0xff) };
    let of_one_half = ones / 2 - 1;
    let bits = b.bitcast(x, b.ty(x).with_scalar(scalar.unsigned()));
    let biased = b.and(b.shr(bits, digits), ones);
    let fraction = b.xor(bits, b.shl(b.xor(biased, of_one_half), digits));
    let (exponent, is_zero) = (b.sub(b.convert(biased, Scalar::I32), of_one_half), b.eq(biased, 0));
    [b.select(b.bitcast(fraction, b.ty(x)), x, is_zero), b.select(exponent, 0, is_zero)]
}

/// A bitcast between lanes of different widths.
fn regroup(b: &Builder<'_>, Bitcast { result, value, .. }: Bitcast) -> Option<Value> {
    let ((from, _), (to, count)) = (b.ty(value).as_lanes()?, b.ty(result).as_lanes()?);
    let cast = |value, scalar| match b.ty(value).with_scalar(scalar) {
        ty if ty == b.ty(value) => value,
        ty => b.bitcast(value, ty),
    };
    let bits = cast(value, from.unsigned());
    let old = |index: u32| if b.ty(bits).is_scalar() { bits } else { b.access(bits, [index]) };
    let new = |index: u32| {
        let (first, skipped) = (index * to.size() / from.size(), index * to.size() % from.size());
        let low = if skipped == 0 { old(first) } else { b.shr(old(first), 8 * skipped) };
        (1..to.size() / from.size()).fold(b.convert(low, to.unsigned()), |lane, part| {
            b.or(lane, b.shl(b.convert(old(first + part), to.unsigned()), 8 * part * from.size()))
        })
    };
    let ty = Type::vector(to.unsigned(), count);
    Some(cast(if count == 1 { new(0) } else { b.construct(ty, (0..count).map(new)) }, to))
}
