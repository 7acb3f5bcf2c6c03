use shaderpass::prelude::*;

use super::range::Ranges;
use crate::expansions::bits;

/// Keeps operands within what every target defines, so that results are WGSL's.
///
/// That covers integer division and remainder by zero or with overflow, the remainder of a negative
/// number, oversized shifts and bit fields, floats that an integer type cannot hold, and `clamp`
/// and `smoothstep` with their edges crossed. An operand that is provably safe is left alone.
#[pass(allows(any))]
pub fn define_arithmetic(module: &mut Module, ranges: &Ranges) {
    let may_be_undefined = |module: &Module, inst| {
        use {BinaryOp::*, BuiltinFn::*};
        let is = |value: Option<&Value>, test: fn(Scalar) -> bool| {
            value.and_then(|&it| module.ty(it).scalar()).is_some_and(test)
        };
        match module.op(inst) {
            Op::Binary(Div | Rem) => is(module.operands(inst).first(), Scalar::is_integer),
            Op::Convert => is(module.operands(inst).first(), Scalar::is_float),
            Op::Builtin(function) => {
                matches!(function, ExtractBits | InsertBits | Clamp | Smoothstep)
            }
            op => matches!(op, Op::Binary(Shl | Shr)),
        }
    };
    module.rewrite_each(module.find_where(may_be_undefined), |b, inst: Inst| {
        // Overrides are evaluated by us, not by the target.
        b.function()?;
        define(b, ranges, inst)
    });
}

/// Guards the operands of an instruction, and returns a result to replace its own, if it needs one.
pub(crate) fn define(b: &Builder<'_>, ranges: &Ranges, inst: Inst) -> Option<Value> {
    match b.op(inst) {
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) => divide(b, b.view(inst)?),
        Op::Binary(operator) if operator.is_shift() => shift(b, ranges, b.view(inst)?),
        Op::Convert => truncate(b, b.view(inst)?),
        Op::Builtin(BuiltinFn::ExtractBits | BuiltinFn::InsertBits) => {
            let call: BuiltinCall = b.view(inst)?;
            let field = b.before(inst, || bits::field_within_width(b, &call))?;
            for (index, value) in (call.args.len() - 2..).zip(field) {
                b.set_operand(inst, index, value);
            }
            None
        }
        Op::Builtin(BuiltinFn::Clamp | BuiltinFn::Smoothstep) => between_edges(b, &b.view(inst)?),
        _ => None,
    }
}

fn width(b: &Builder<'_>, value: Value) -> Option<u32> {
    Some(8 * b.ty(value).scalar()?.size())
}

fn divide(b: &Builder<'_>, Binary { inst, operator, lhs, rhs, .. }: Binary) -> Option<Value> {
    let scalar = b.ty(lhs).scalar().filter(|scalar| scalar.is_integer())?;
    if b.constant_lanes(rhs)
        .is_none_or(|lanes| lanes.iter().any(|it| matches!(it.as_int(), Some(0 | -1))))
    {
        // Dividing by one gives the dividend, and no remainder, which is what WGSL asks for.
        let lowest = Literal::int(scalar, -(1 << (width(b, lhs)? - 1)));
        b.wrap_operand(inst, 1, |rhs| {
            let overflows = lowest.map(|lowest| b.and(b.eq(lhs, lowest), b.eq(rhs, -1)));
            let mut is_undefined = b.eq(rhs, 0);
            if let Some(overflows) = overflows {
                is_undefined = b.or(is_undefined, overflows);
            }
            b.select(rhs, 1, is_undefined)
        });
    }
    let divisor = b.operands(inst)[1];
    (operator == BinaryOp::Rem && scalar.is_signed())
        .then(|| b.sub(lhs, b.mul(b.div(lhs, divisor), divisor)))
}

fn shift(b: &Builder<'_>, ranges: &Ranges, Binary { inst, lhs, rhs, .. }: Binary) -> Option<Value> {
    let width = width(b, lhs)?;
    if !ranges.is_below(b, rhs, width) {
        b.wrap_operand(inst, 1, |amount| b.and(amount, width - 1));
    }
    None
}

fn truncate(b: &Builder<'_>, Convert { inst, result, value, .. }: Convert) -> Option<Value> {
    let (from, to) = (b.ty(value).scalar()?, b.ty(result).scalar()?);
    if from.is_float() && to.is_integer() {
        let [low, high] = to.convertible_range(from);
        b.wrap_operand(inst, 0, |value| b.clamp(value, low, high));
    }
    None
}

fn between_edges(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let are_ordered = |low, high| {
        let both = b.constant_lanes(low).zip(b.constant_lanes(high));
        both.is_some_and(|(low, high)| {
            low.iter().zip(high).all(|(x, y)| x.as_number() < y.as_number())
        })
    };
    match (call.function, &call.args[..]) {
        (BuiltinFn::Clamp, &[x, low, high]) if !are_ordered(low, high) => {
            Some(b.min(b.max(x, low), high))
        }
        (BuiltinFn::Smoothstep, &[low, high, x]) if !are_ordered(low, high) => {
            let t = b.saturate(b.div(b.sub(x, low), b.sub(high, low)));
            Some(b.mul(b.mul(t, t), b.sub(3, b.mul(2, t))))
        }
        _ => None,
    }
}
