use shaderpass::prelude::*;

use super::range::{Ranges, constant_lanes};

/// Keeps operands within what every target defines, so that results are WGSL's.
///
/// That covers integer division and remainder by zero or with overflow, the remainder of a negative
/// number, oversized shifts and bit fields, floats that an integer type cannot hold, and `clamp`
/// and `smoothstep` with their edges crossed. An operand that is provably safe is left alone.
#[pass(allows(any))]
pub fn define_arithmetic(module: &mut Module, ranges: &Ranges) {
    module.rewrite(|b, inst: Inst| {
        // Overrides are evaluated by us, not by the target.
        b.function()?;
        match b.op(inst) {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) => divide(b, b.view(inst)?),
            Op::Binary(operator) if operator.is_shift() => shift(b, ranges, b.view(inst)?),
            Op::Convert => truncate(b, b.view(inst)?),
            Op::Builtin(BuiltinFn::ExtractBits | BuiltinFn::InsertBits) => {
                bit_field(b, &b.view(inst)?)
            }
            Op::Builtin(BuiltinFn::Clamp | BuiltinFn::Smoothstep) => {
                between_edges(b, &b.view(inst)?)
            }
            _ => None,
        }
    });
}

fn width(b: &Builder<'_>, value: Value) -> Option<u32> {
    Some(8 * b.ty(value).scalar()?.size())
}

fn divide(b: &Builder<'_>, Binary { inst, operator, lhs, rhs, .. }: Binary) -> Option<Value> {
    let scalar = b.ty(lhs).scalar().filter(|scalar| scalar.is_integer())?;
    if constant_lanes(b, rhs).is_none_or(|lanes| lanes.contains(&0) || lanes.contains(&-1)) {
        // Dividing by one gives the dividend, and no remainder, which is what WGSL asks for.
        let lowest = Literal::int(scalar, -(1 << (width(b, lhs)? - 1)));
        b.wrap_operand(inst, 1, |rhs| {
            let overflows = lowest.map(|lowest| b.and(b.eq(lhs, lowest), b.eq(rhs, -1)));
            b.select(
                rhs,
                1,
                overflows.into_iter().fold(b.eq(rhs, 0), |either, other| b.or(either, other)),
            )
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

fn bit_field(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let (width, &[.., offset, count]) = (width(b, call.args[0])?, &call.args[..]) else {
        return None;
    };
    if b.as_index(offset)
        .zip(b.as_index(count))
        .is_none_or(|(offset, count)| offset.saturating_add(count) > width)
    {
        let last = call.args.len() - 1;
        b.wrap_operand(call.inst, last - 1, |offset| b.min(offset, width));
        b.wrap_operand(call.inst, last, |count| {
            b.min(count, b.sub(width, b.operands(call.inst)[last - 1]))
        });
    }
    None
}

fn between_edges(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let number = |value| {
        let literal = match b.as_constant(value)? {
            Constant::Splat(all) => b.as_literal(all)?,
            Constant::Zero => return Some(0.0),
            _ => b.as_literal(value)?,
        };
        literal.as_float().or(literal.as_int().map(|int| int as f64))
    };
    let are_ordered =
        |low, high| number(low).zip(number(high)).is_some_and(|(low, high)| low < high);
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
