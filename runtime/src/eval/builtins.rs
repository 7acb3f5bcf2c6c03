//! The pure builtin functions.

use super::Datum;
use super::operators::{binary, convert, dot, sum};
use crate::ir::BinaryOp::{Div, Mul, Sub};
use crate::ir::BuiltinFn::{self, *};
use crate::ir::{Literal, Scalar};

pub fn call(function: BuiltinFn, args: &[Datum]) -> Option<Datum> {
    let refs: Vec<_> = args.iter().collect();
    let lanewise = |function| {
        Datum::zip(&refs, &|lanes| match function {
            Select => lanes.get(usize::from(lanes.get(2)?.as_bool()?)).copied(),
            _ if lanes[0].scalar().is_float() => on_floats(function, lanes),
            _ => on_integers(function, lanes),
        })
    };
    match function {
        All | Any => {
            let truths = args[0].lanes().iter().filter(|lane| !lane.is_zero()).count();
            Some(Datum::Scalar(
                (if function == All { truths == args[0].parts().len() } else { truths > 0 }).into(),
            ))
        }
        Modf => {
            Some(Datum::Parts(vec![binary(Sub, &args[0], &lanewise(Trunc)?)?, lanewise(Trunc)?]))
        }
        Frexp => {
            let exponent =
                Datum::zip(&refs, &|x| Some(Literal::from(exponent_of(x[0].as_float()?))))?;
            let scale = |x: &[Literal]| {
                Some(Literal::rounded(
                    x[0].scalar(),
                    scaled(x[0].as_float()?, -x[1].as_int()? as f64),
                ))
            };
            Some(Datum::Parts(vec![Datum::zip(&[&args[0], &exponent], &scale)?, exponent]))
        }
        _ => packing(function, args)
            .or_else(|| geometry(function, args))
            .or_else(|| lanewise(function)),
    }
}

fn exponent_of(x: f64) -> i32 {
    if x.is_normal() { (x.to_bits() >> 52 & 0x7ff) as i32 - 1022 } else { 0 }
}

/// `x` times two to a power, in two steps so that the factor itself does not overflow.
fn scaled(x: f64, exponent: f64) -> f64 {
    let half = (exponent / 2.0).trunc();
    x * half.exp2() * (exponent - half).exp2()
}

fn on_floats(function: BuiltinFn, lanes: &[Literal]) -> Option<Literal> {
    let arg = |index: usize| {
        lanes.get(index).and_then(|&lane| convert(lane, Scalar::F64).as_float()).unwrap_or(0.0)
    };
    let (x, y, z) = (arg(0), arg(1), arg(2));
    let result = match function {
        IsNan => return Some(x.is_nan().into()),
        IsInf => return Some(x.is_infinite().into()),
        Abs => x.abs(),
        Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Min => x.min(y),
        Max => x.max(y),
        Clamp => x.max(y).min(z),
        Saturate => x.clamp(0.0, 1.0),
        Ceil => x.ceil(),
        Floor => x.floor(),
        Round => x.round_ties_even(),
        Fract => x - x.floor(),
        Trunc => x.trunc(),
        Sqrt => x.sqrt(),
        InverseSqrt => x.sqrt().recip(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan => x.atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        Asinh => x.asinh(),
        Acosh => x.acosh(),
        Atanh => x.atanh(),
        Radians => x.to_radians(),
        Degrees => x.to_degrees(),
        Exp => x.exp(),
        Exp2 => x.exp2(),
        Log => x.ln(),
        Log2 => x.log2(),
        Atan2 => x.atan2(y),
        Pow => x.powf(y),
        Step => f64::from(x <= y),
        Fma => x * y + z,
        Mix => x * (1.0 - z) + y * z,
        Smoothstep => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Ldexp => scaled(x, y),
        QuantizeToF16 => Literal::rounded(Scalar::F16, x).as_float()?,
        _ => return None,
    };
    Some(Literal::rounded(lanes[0].scalar(), result))
}

fn on_integers(function: BuiltinFn, lanes: &[Literal]) -> Option<Literal> {
    let (scalar, bits) = (lanes[0].scalar(), lanes[0].to_bits());
    let (width, arg) = (8 * scalar.size(), |index: usize| {
        lanes.get(index).and_then(|lane| lane.as_int()).unwrap_or(0)
    });
    let x = lanes[0].as_int()?;
    // The field that the last two arguments give, cut to the width.
    let field = |first: usize| {
        let offset = arg(first).min(width.into());
        (offset, arg(first + 1).min(i128::from(width) - offset))
    };
    let result = match function {
        Abs => x.abs(),
        Sign => x.signum(),
        Min => x.min(arg(1)),
        Max => x.max(arg(1)),
        Clamp => x.max(arg(1)).min(arg(2)),
        CountOneBits => bits.count_ones().into(),
        CountLeadingZeros => (bits.leading_zeros() - (64 - width)).into(),
        CountTrailingZeros => bits.trailing_zeros().min(width).into(),
        ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        FirstLeadingBit => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        FirstTrailingBit if x == 0 => -1,
        FirstTrailingBit => bits.trailing_zeros().into(),
        ExtractBits => match field(1) {
            (_, 0) => 0,
            (offset, count) if scalar.is_signed() => x << (128 - offset - count) >> (128 - count),
            (offset, count) => x >> offset & ((1 << count) - 1),
        },
        InsertBits => {
            let (offset, count) = field(2);
            let mask = ((1 << count) - 1) << offset;
            x & !mask | arg(1) << offset & mask
        }
        _ => return None,
    };
    Some(Literal::wrapping(scalar, result))
}

fn geometry(function: BuiltinFn, args: &[Datum]) -> Option<Datum> {
    let x = args.first()?;
    let number = |datum: &Datum| datum.lanes().first()?.as_float();
    let like_x =
        |value: f64| Some(Datum::Scalar(Literal::rounded(x.lanes().first()?.scalar(), value)));
    let scale = |datum: &Datum, factor: f64| binary(Mul, datum, &like_x(factor)?);
    match (function, &args[1..]) {
        (Dot, [y]) => dot(x, y),
        (Length, _) => like_x(
            x.lanes().iter().try_fold(0.0, |length, lane| Some(lane.as_float()?.hypot(length)))?,
        ),
        (Distance, [y]) => geometry(Length, &[binary(Sub, x, y)?]),
        (Normalize, _) => binary(Div, x, &geometry(Length, args)?),
        (Cross, [y]) => {
            let turned =
                |v: &Datum, by: usize| Datum::of(v.lanes().into_iter().cycle().skip(by).take(3));
            binary(
                Sub,
                &binary(Mul, &turned(x, 1), &turned(y, 2))?,
                &binary(Mul, &turned(x, 2), &turned(y, 1))?,
            )
        }
        (FaceForward, [incident, reference]) => {
            scale(x, if number(&dot(incident, reference)?)? < 0.0 { 1.0 } else { -1.0 })
        }
        (Reflect, [normal]) => binary(Sub, x, &scale(normal, 2.0 * number(&dot(normal, x)?)?)?),
        (Refract, [normal, ratio]) => {
            let (ratio, cosine) = (number(ratio)?, number(&dot(normal, x)?)?);
            match 1.0 - ratio * ratio * (1.0 - cosine * cosine) {
                k if k < 0.0 => binary(Sub, x, x),
                k => binary(Sub, &scale(x, ratio)?, &scale(normal, ratio * cosine + k.sqrt())?),
            }
        }
        (Transpose, _) => {
            let row = |row: usize| {
                Datum::Parts(x.parts().iter().map(|column| column.parts()[row].clone()).collect())
            };
            Some(Datum::Parts((0..x.parts().first()?.parts().len()).map(row).collect()))
        }
        (Determinant, _) => determinant(x),
        (Inverse, _) => {
            let (size, whole) = (x.parts().len(), determinant(x)?);
            let column = |c| {
                (0..size)
                    .map(|r| binary(Div, &cofactor(x, r, c)?, &whole))
                    .collect::<Option<_>>()
                    .map(Datum::Parts)
            };
            (0..size).map(column).collect::<Option<_>>().map(Datum::Parts)
        }
        _ => None,
    }
}

fn determinant(matrix: &Datum) -> Option<Datum> {
    match matrix.parts() {
        [only] => only.parts().first().cloned(),
        columns => sum((0..columns.len())
            .map(|column| binary(Mul, &columns[column].parts()[0], &cofactor(matrix, column, 0)?))),
    }
}

fn cofactor(matrix: &Datum, column: usize, row: usize) -> Option<Datum> {
    let without = |datum: &Datum, index: usize| {
        [&datum.parts()[..index], &datum.parts()[index + 1..]].concat()
    };
    let minor = determinant(&Datum::Parts(
        without(matrix, column).iter().map(|kept| Datum::Parts(without(kept, row))).collect(),
    ))?;
    let sign = if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 };
    binary(Mul, &minor, &Datum::Scalar(Literal::rounded(minor.lanes().first()?.scalar(), sign)))
}

/// How the fields of a packed `u32` hold numbers.
#[derive(Clone, Copy)]
enum Field {
    Normalized,
    Half,
    Wrapped,
    Clamped,
}

fn packing(function: BuiltinFn, args: &[Datum]) -> Option<Datum> {
    let (width, is_signed, field) = match function {
        Dot4I8Packed | Dot4U8Packed => {
            let unpack = if function == Dot4I8Packed { Unpack4xI8 } else { Unpack4xU8 };
            return dot(&packing(unpack, args)?, &packing(unpack, &args[1..])?);
        }
        Pack4x8snorm | Unpack4x8snorm => (8, true, Field::Normalized),
        Pack4x8unorm | Unpack4x8unorm => (8, false, Field::Normalized),
        Pack2x16snorm | Unpack2x16snorm => (16, true, Field::Normalized),
        Pack2x16unorm | Unpack2x16unorm => (16, false, Field::Normalized),
        Pack2x16float | Unpack2x16float => (16, false, Field::Half),
        Pack4xI8 | Unpack4xI8 => (8, true, Field::Wrapped),
        Pack4xU8 | Unpack4xU8 => (8, false, Field::Wrapped),
        Pack4xI8Clamp => (8, true, Field::Clamped),
        Pack4xU8Clamp => (8, false, Field::Clamped),
        _ => return None,
    };
    let (mask, high) = ((1_i128 << width) - 1, (1_i128 << (width - u32::from(is_signed))) - 1);
    let low = if is_signed { -high - 1 } else { 0 };
    if let Datum::Scalar(word) = args.first()? {
        let lane = |index: u32| {
            let raw = i128::from(word.to_bits()) >> (index * width) & mask;
            let int = if raw > high { raw - mask - 1 } else { raw };
            match field {
                Field::Normalized => {
                    Literal::rounded(Scalar::F32, (int as f64 / high as f64).max(-1.0))
                }
                Field::Half => convert(Literal::from_bits(Scalar::F16, raw as u64), Scalar::F32),
                _ => Literal::wrapping(if is_signed { Scalar::I32 } else { Scalar::U32 }, int),
            }
        };
        return Some(Datum::of((0..32 / width).map(lane)));
    }
    let word = args[0].lanes().into_iter().try_rfold(0, |word, lane| {
        let int = match field {
            Field::Normalized => (0.5
                + high as f64 * lane.as_float()?.clamp(-f64::from(is_signed), 1.0))
            .floor() as i128,
            Field::Half => convert(lane, Scalar::F16).to_bits().into(),
            Field::Wrapped => lane.as_int()?,
            Field::Clamped => lane.as_int()?.clamp(low, high),
        };
        Some(word << width | int & mask)
    });
    Some(Datum::Scalar(Literal::wrapping(Scalar::U32, word?)))
}
