//! Packing lanes into a `u32`, and unpacking them, by shifts and masks.

use shaderpass::prelude::*;

use super::reduce;

fn unpack(b: &Builder<'_>, word: Value, scalar: Scalar, lanes: u32) -> Value {
    let shifts: Operand = if lanes == 2 { [16, 0].into() } else { [24, 16, 8, 0].into() };
    let at_top = b.shl(b.splat(word, lanes), shifts);
    b.shr(b.convert(at_top, scalar), 32 - 32 / lanes)
}

fn pack(b: &Builder<'_>, vector: Value) -> Option<Value> {
    let lanes = b.element_count(b.ty(vector))?;
    let fields = b.and(b.convert(vector, Scalar::U32), (1_u32 << (32 / lanes)) - 1);
    let shifts: Operand = if lanes == 2 { [0, 16].into() } else { [0, 8, 16, 24].into() };
    reduce(b, BinaryOp::BitOr, b.shl(fields, shifts))
}

/// The builtins on four integer bytes.
pub fn bytes(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let dot = |x, y, scalar| {
        reduce(b, BinaryOp::Add, b.mul(unpack(b, x, scalar, 4), unpack(b, y, scalar, 4)))
    };
    match (call.function, &call.args[..]) {
        (Unpack4xI8, &[word]) => Some(unpack(b, word, Scalar::I32, 4)),
        (Unpack4xU8, &[word]) => Some(unpack(b, word, Scalar::U32, 4)),
        (Pack4xI8 | Pack4xU8, &[lanes]) => pack(b, lanes),
        (Pack4xI8Clamp, &[lanes]) => pack(b, b.clamp(lanes, -128, 127)),
        (Pack4xU8Clamp, &[lanes]) => pack(b, b.min(lanes, 255)),
        (Dot4I8Packed, &[x, y]) => dot(x, y, Scalar::I32),
        (Dot4U8Packed, &[x, y]) => dot(x, y, Scalar::U32),
        _ => None,
    }
}

/// The builtins on normalized floats.
pub fn normalized(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let (scalar, lanes, high, low) = match call.function {
        Pack4x8snorm | Unpack4x8snorm => (Scalar::I32, 4, 127, -1),
        Pack4x8unorm | Unpack4x8unorm => (Scalar::U32, 4, 255, 0),
        Pack2x16snorm | Unpack2x16snorm => (Scalar::I32, 2, 32767, -1),
        Pack2x16unorm | Unpack2x16unorm => (Scalar::U32, 2, 65535, 0),
        _ => return None,
    };
    let x = *call.args.first()?;
    if b.ty(x).is_vector() {
        let rounded = b.floor(b.fma(b.clamp(x, low, 1), high, 0.5));
        return pack(b, b.convert(rounded, scalar));
    }
    Some(b.max(b.div(b.convert(unpack(b, x, scalar, lanes), Scalar::F32), high), low))
}
