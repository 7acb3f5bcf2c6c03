//! Evaluating constant expressions.
//!
//! The runtime's arithmetic gives the values. What is added here is where WGSL refuses a constant
//! expression whose like has a defined result at run time: on overflow, or outside a domain.

use shaderpass_runtime::internals::{Datum, binary, compute};
use shaderpass_runtime::ir::{BinaryOp, BuiltinFn, Literal, Module, Op, Scalar, Type, Value};
use smallvec::SmallVec;

use crate::wgsl::read::text::largest;

/// The result of a well-typed operation on constants that are scalars, vectors or matrices.
pub fn evaluate(
    module: &mut Module,
    op: Op,
    operands: &[Value],
    ty: Type,
    is_abstract: bool,
) -> Result<Value, String> {
    let args = operands.iter().map(|&operand| Datum::of_constant(module, operand));
    let args: SmallVec<[Datum; 3]> = args.collect::<Option<_>>().unwrap_or_default();
    let result = if is_in_range(op, &args, ty, is_abstract) { exact(op, &args, ty) } else { None };
    let value = result.and_then(|result| module.intern_datum(ty, &result));
    value.ok_or_else(|| describe_failure(op, &args, ty, is_abstract))
}

/// The result, unless it is infinite or not a number.
fn exact(op: Op, args: &[Datum], ty: Type) -> Option<Datum> {
    let result = match (op, args) {
        // The square of a scalar could overflow.
        (Op::Builtin(BuiltinFn::Length), [x]) if x.len() == 1 => {
            compute(Op::Builtin(BuiltinFn::Abs), args, ty)
        }
        (Op::Builtin(BuiltinFn::Distance), [x, y]) => {
            exact(Op::Builtin(BuiltinFn::Length), &[binary(BinaryOp::Sub, x, y)?], ty)
        }
        // Only an abstract integer can be shifted by its width or more.
        (Op::Binary(operator), [x, amount]) if operator.is_shift() => {
            let at_most_63 = |it: Literal| Literal::int(Scalar::U32, it.as_int()?.min(63));
            binary(operator, x, &amount.map(at_most_63)?)
        }
        _ => compute(op, args, ty),
    };
    result.filter(is_finite)
}

fn is_finite(datum: &Datum) -> bool {
    datum.lanes().all(|lane| lane.as_float().is_none_or(f64::is_finite))
        && datum.parts().iter().all(is_finite)
}

/// Whether the operands are in the operation's domain, and no step on the way overflows.
fn is_in_range(op: Op, args: &[Datum], ty: Type, is_abstract: bool) -> bool {
    let Some(first) = args.first() else { return false };
    match (op, args) {
        (Op::Binary(operator), [x, y]) if first.lane(0).scalar().is_integer() => {
            let mut lanes = 0..x.len().max(y.len());
            lanes.all(|at| integer_fits(operator, x.lane(at), y.lane(at), is_abstract))
        }
        (Op::Builtin(BuiltinFn::Dot), [x, y]) if is_abstract && ty == Scalar::I64.into() => {
            let mut terms =
                x.lanes().zip(y.lanes()).map(|(x, y)| (x.to_bits() as i64, y.to_bits() as i64));
            terms.try_fold(0_i64, |sum, (x, y)| sum.checked_add(x.checked_mul(y)?)).is_some()
        }
        (Op::Builtin(function), _) => float_steps(function, args).is_some(),
        (Op::Convert, _) if ty.scalar() == Some(Scalar::F16) => fits_f16(first),
        _ => true,
    }
}

fn fits_f16(datum: &Datum) -> bool {
    datum.flatten().iter().all(|it| it.as_number().abs() <= largest(Scalar::F16))
}

/// Concrete integers wrap, except in a division or a shift.
fn integer_fits(operator: BinaryOp, lhs: Literal, rhs: Literal, is_abstract: bool) -> bool {
    let (Some(x), Some(y)) = (lhs.as_int(), rhs.as_int()) else { return true };
    let exact = match operator {
        BinaryOp::Add if is_abstract => Some(x + y),
        BinaryOp::Sub if is_abstract => Some(x - y),
        BinaryOp::Mul if is_abstract => Some(x * y),
        BinaryOp::Div | BinaryOp::Rem => x.checked_div(y),
        // wgpu drops the bits that leave its own integers.
        BinaryOp::Shl if !is_abstract && lhs.scalar().size() == 8 => return true,
        BinaryOp::Shl => x.checked_mul(1 << y.min(64)),
        _ => return true,
    };
    exact.is_some_and(|exact| Literal::int(lhs.scalar(), exact).is_some())
}

/// Takes the steps of a builtin's formula whose overflow the result could hide.
fn float_steps(function: BuiltinFn, args: &[Datum]) -> Option<()> {
    use BinaryOp::{Mul, Sub};
    use BuiltinFn::*;
    let step = |operator, x: &Datum, y: &Datum| binary(operator, x, y).filter(is_finite);
    let dot = |x: &Datum, y: &Datum| {
        compute(Op::Builtin(Dot), &[x.clone(), y.clone()], Type::INVALID).filter(is_finite)
    };
    match (function, args) {
        (Length | Normalize, [x]) if x.len() > 1 => _ = dot(x, x)?,
        (Distance, [x, y]) => float_steps(Length, &[step(Sub, x, y)?])?,
        (FaceForward, [_, x, y]) | (Reflect, [x, y]) => _ = dot(x, y)?,
        (Refract, [x, y, ratio]) => {
            let cosine = dot(x, y)?;
            step(Mul, &cosine, &cosine)?;
            step(Mul, ratio, ratio)?;
        }
        (Fma, [x, y, _]) => _ = step(Mul, x, y)?,
        (Mix, [x, y, amount]) => {
            let one = Literal::float(amount.lane(0).scalar(), 1.0)?.into();
            step(Mul, x, &step(Sub, &one, amount)?)?;
            step(Mul, y, amount)?;
        }
        (Smoothstep, [low, high, x]) => {
            step(BinaryOp::Div, &step(Sub, x, low)?, &step(Sub, high, low)?)?;
        }
        (Pow, [x, y]) => {
            let mut pairs = x.lanes().zip(y.lanes()).map(|(x, y)| (x.as_number(), y.as_number()));
            pairs.all(|(x, y)| x > 0.0 || x == 0.0 && y > 0.0).then_some(())?;
        }
        (QuantizeToF16 | Pack2x16float, [x]) => fits_f16(x).then_some(())?,
        _ => {}
    }
    Some(())
}

/// A number without the suffix of its type.
pub fn plain_number(literal: Literal) -> String {
    match (literal.as_int(), literal.as_float()) {
        (Some(whole), _) => whole.to_string(),
        (_, Some(real)) if literal.scalar() == Scalar::F64 => format!("{real:?}"),
        (_, Some(real)) => format!("{:?}", real as f32),
        _ => literal.to_string(),
    }
}

#[cold]
fn describe_failure(op: Op, args: &[Datum], ty: Type, is_abstract: bool) -> String {
    let show = |datum: &Datum| {
        let numbers: Vec<_> = datum.flatten().into_iter().map(plain_number).collect();
        if numbers.len() == 1 { numbers.concat() } else { format!("({})", numbers.join(", ")) }
    };
    let operands = args.iter().map(show).collect::<Vec<_>>().join(" and ");
    let operation = match op {
        Op::Binary(BinaryOp::Add) => "the sum".into(),
        Op::Binary(BinaryOp::Sub) => "the difference".into(),
        Op::Binary(BinaryOp::Mul) => "the product".into(),
        Op::Binary(BinaryOp::Div) => "the quotient".into(),
        Op::Binary(BinaryOp::Rem) => "the remainder".into(),
        Op::Binary(_) => "the shift".into(),
        Op::Convert => "the conversion".into(),
        _ => format!("`{}`", op.name()),
    };
    let scalar = match ty.scalar() {
        Some(scalar) if !is_abstract => scalar.name(),
        Some(Scalar::I64) => "AbstractInt",
        _ => "AbstractFloat",
    };
    format!("{operation} of {operands} has no value that `{scalar}` can hold")
}

fn lanes(module: &Module, value: Value) -> SmallVec<[f64; 4]> {
    if let Some(literal) = module.as_literal(value) {
        return SmallVec::from_elem(literal.as_number(), 1);
    }
    module.constant_lanes(value).into_iter().flatten().map(Literal::as_number).collect()
}

/// Why WGSL refuses a well-typed operation for its constant operands, whatever the others are.
pub fn refusal(module: &Module, op: Op, operands: &[Value], is_abstract: bool) -> Option<String> {
    use BuiltinFn::{Clamp, ExtractBits, InsertBits, Ldexp, Smoothstep};
    let scalar = module.ty(*operands.first()?).scalar()?;
    let width = f64::from(8 * scalar.size());
    let each = |index: usize| lanes(module, operands[index]).into_iter();
    let pairs = |first: usize| each(first).zip(each(first + 1));
    Some(match op {
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) if scalar.is_integer() => {
            each(1).find(|&divisor| divisor == 0.0)?;
            "an integer is divided by zero".into()
        }
        Op::Binary(operator) if operator.is_shift() && !is_abstract => {
            let amount = each(1).find(|&amount| amount >= width)?;
            format!("`{scalar}` has {width} bits, and cannot be shifted by {amount}")
        }
        Op::Builtin(Clamp) => {
            let (low, high) = pairs(1).find(|(low, high)| low > high)?;
            format!("the low end of `clamp`, {low}, is above its high end, {high}")
        }
        Op::Builtin(Smoothstep) => {
            let (edge, _) = pairs(0).find(|(low, high)| low == high)?;
            format!("both edges of `smoothstep` are {edge}")
        }
        Op::Builtin(ExtractBits | InsertBits) => {
            let (offset, count) = pairs(operands.len() - 2).find(|(a, b)| a + b > width)?;
            format!("{count} bits from bit {offset} on do not fit in `{scalar}`")
        }
        Op::Builtin(Ldexp) => {
            let most = largest(scalar).log2().ceil();
            let exponent = each(1).find(|&exponent| exponent > most)?;
            format!("the exponent of `ldexp` is {exponent}, but can be at most {most}")
        }
        _ => return None,
    })
}
