//! The bit builtins on 16 and 64 bits, from those on 32, which are all that Vulkan has.

use shaderpass::prelude::*;

/// The result of a call, unless it is no bit builtin or is on 32 bits.
pub fn expand(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let x = *call.args.first()?;
    let scalar = b.ty(x).scalar().filter(|scalar| scalar.is_integer() && scalar.size() != 4)?;
    let (width, unsigned) =
        if scalar.size() == 2 { (16_u32, Scalar::U16) } else { (64, Scalar::U64) };
    let bits = |value| b.convert(value, unsigned);
    // The low and the high 32 bits.
    let halves = |value| {
        let low = b.convert(bits(value), Scalar::U32);
        (
            low,
            if width == 16 {
                b.zero(b.ty(low))
            } else {
                b.convert(b.shr(bits(value), 32), Scalar::U32)
            },
        )
    };
    // The position of a bit as an `i32`, so that "none" stays all ones when it is widened.
    let position = |find, value, prefers_high| {
        let (low, high) = halves(value);
        let (in_low, in_high) = (b.builtin(find, [low]), b.add(b.builtin(find, [high]), 32));
        let takes_high =
            if prefers_high { b.ne(high, 0) } else { b.and(b.eq(low, 0), b.ne(high, 0)) };
        b.convert(b.select(in_low, in_high, takes_high), Scalar::I32)
    };
    // As many ones as `count`, which may be the whole width, moved up by `offset`.
    let mask = |offset: Value, count: Value| {
        let ones = b.shr(b.not(b.zero(b.ty(x).with_scalar(unsigned))), b.sub(width, count));
        b.select(b.shl(ones, offset), 0, b.eq(count, 0))
    };
    let result = match (call.function, &call.args[1..]) {
        (CountOneBits, _) => {
            let (low, high) = halves(x);
            b.add(b.count_one_bits(low), b.count_one_bits(high))
        }
        (ReverseBits, _) if width == 16 => b.shr(b.reverse_bits(halves(x).0), 16),
        (ReverseBits, _) => {
            let (low, high) = halves(x);
            b.or(b.shl(bits(b.reverse_bits(low)), 32), bits(b.reverse_bits(high)))
        }
        (FirstTrailingBit, _) => position(FirstTrailingBit, x, false),
        (FirstLeadingBit, _) if scalar.is_signed() => {
            position(FirstLeadingBit, b.max(x, b.not(x)), true)
        }
        (FirstLeadingBit, _) => position(FirstLeadingBit, x, true),
        (CountLeadingZeros, _) => b.sub(width - 1, position(FirstLeadingBit, x, true)),
        (CountTrailingZeros, _) => {
            b.min(b.convert(position(FirstTrailingBit, x, false), Scalar::U32), width)
        }
        (ExtractBits, &[offset, count]) => {
            let at_top = b.shl(x, b.sub(b.sub(width, offset), count));
            b.select(b.shr(at_top, b.sub(width, count)), 0, b.eq(count, 0))
        }
        (InsertBits, &[new, offset, count]) => {
            let mask = mask(offset, count);
            b.or(b.and(bits(x), b.not(mask)), b.and(b.shl(bits(new), offset), mask))
        }
        _ => return None,
    };
    Some(b.convert(result, scalar))
}
