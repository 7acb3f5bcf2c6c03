//! The pure builtin functions.

use super::operators::{binary, convert, dot};
use super::{Datum, geometry};
use crate::ir::BinaryOp::Sub;
use crate::ir::BuiltinFn::{self, *};
use crate::ir::{Literal, Scalar};

pub fn call(function: BuiltinFn, args: &[Datum]) -> Option<Datum> {
    let x = args.first()?;
    let lanewise = |function| {
        Datum::lanewise(x.len(), |index| {
            let lanes: [_; 4] = std::array::from_fn(|arg| args.get(arg).unwrap_or(x).lane(index));
            match function {
                Select => Some(lanes[usize::from(lanes[2].as_bool()?)]),
                _ if lanes[0].scalar().is_float() => on_floats(function, &lanes),
                _ => on_integers(function, &lanes),
            }
        })
    };
    match function {
        All => Some(Literal::from(x.lanes().all(|lane| !lane.is_zero())).into()),
        Any => Some(Literal::from(x.lanes().any(|lane| !lane.is_zero())).into()),
        Modf => Some(Datum::Parts([binary(Sub, x, &lanewise(Trunc)?)?, lanewise(Trunc)?].into())),
        Frexp => {
            let exponent = |x| Some(exponent_of(x)?.into());
            let fraction = |x: Literal| {
                Some(Literal::rounded(x.scalar(), scaled(x.as_float()?, (-exponent_of(x)?).into())))
            };
            Some(Datum::Parts([x.map(fraction)?, x.map(exponent)?].into()))
        }
        _ => packing(function, args)
            .or_else(|| geometry::call(function, args))
            .or_else(|| lanewise(function)),
    }
}

/// WGSL leaves that of a subnormal `f32` open. It is 0 here, as for zero.
fn exponent_of(x: Literal) -> Option<i32> {
    let value = x.as_float()?;
    let is_normal =
        if x.scalar() == Scalar::F32 { (value as f32).is_normal() } else { value.is_normal() };
    Some(if is_normal { (value.to_bits() >> 52 & 0x7ff) as i32 - 1022 } else { 0 })
}

/// `x` times two to a power, in two steps so that the factor itself does not overflow.
fn scaled(x: f64, exponent: f64) -> f64 {
    let half = (exponent / 2.0).trunc();
    x * half.exp2() * (exponent - half).exp2()
}

fn on_floats(function: BuiltinFn, lanes: &[Literal]) -> Option<Literal> {
    let (x, y, z) = (lanes[0].as_number(), lanes[1].as_number(), lanes[2].as_number());
    let round = |value| Literal::rounded(lanes[0].scalar(), value).as_number();
    // Unlike `f64::clamp`, this makes a number of NaN, as GPUs do.
    let clamp = |x: f64, low, high| x.max(low).min(high);
    let result = match function {
        IsNan => return Some(x.is_nan().into()),
        IsInf => return Some(x.is_infinite().into()),
        Abs => x.abs(),
        Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Min => x.min(y),
        Max => x.max(y),
        Clamp => clamp(x, y, z),
        Saturate => clamp(x, 0.0, 1.0),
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
        // WGSL and Vulkan promise no more than a product and a sum, each rounded.
        Fma => round(x * y) + z,
        Mix => x * (1.0 - z) + y * z,
        Smoothstep => {
            let t = clamp(round(round(z - x) / round(y - x)), 0.0, 1.0);
            round(t * t) * round(3.0 - 2.0 * t)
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
    if args.first()?.len() == 1 {
        let word = args[0].lane(0);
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
    let word = args[0].lanes().try_rfold(0, |word, lane| {
        let int = match field {
            Field::Normalized => {
                let unit = lane.as_float()?.max(-f64::from(is_signed)).min(1.0);
                ((0.5 + high as f64 * unit) as f32).floor() as i128
            }
            Field::Half => convert(lane, Scalar::F16).to_bits().into(),
            Field::Wrapped => lane.as_int()?,
            Field::Clamped => lane.as_int()?.clamp(low, high),
        };
        Some(word << width | int & mask)
    });
    Some(Literal::wrapping(Scalar::U32, word?).into())
}
