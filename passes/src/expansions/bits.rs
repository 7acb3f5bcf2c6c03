//! Bit fields from shifts and masks, and the bit builtins on 16 and 64 bits from those on 32.

use shaderpass::prelude::*;

/// The result of a call, unless it is no bit builtin or is on 32 bits.
pub fn on_other_widths(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    let x = *call.args.first()?;
    let scalar = b.ty(x).scalar().filter(|scalar| scalar.is_integer() && scalar.size() != 4)?;
    let (width, unsigned) = (8 * scalar.size(), scalar.unsigned());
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
    let result = match call.function {
        CountOneBits => {
            let (low, high) = halves(x);
            b.add(b.count_one_bits(low), b.count_one_bits(high))
        }
        ReverseBits if width == 16 => b.shr(b.reverse_bits(halves(x).0), 16),
        ReverseBits => {
            let (low, high) = halves(x);
            b.or(b.shl(bits(b.reverse_bits(low)), 32), bits(b.reverse_bits(high)))
        }
        FirstTrailingBit => position(FirstTrailingBit, x, false),
        FirstLeadingBit if scalar.is_signed() => {
            position(FirstLeadingBit, b.max(x, b.not(x)), true)
        }
        FirstLeadingBit => position(FirstLeadingBit, x, true),
        CountLeadingZeros => b.sub(width - 1, position(FirstLeadingBit, x, true)),
        CountTrailingZeros => {
            b.min(b.convert(position(FirstTrailingBit, x, false), Scalar::U32), width)
        }
        _ => field(b, call)?,
    };
    Some(b.convert(result, scalar))
}

/// The offset and the count of `extractBits` or `insertBits`, cut to the width as WGSL cuts them.
pub fn field_within_width(b: &Builder<'_>, call: &BuiltinCall) -> Option<[Value; 2]> {
    let (BuiltinFn::ExtractBits | BuiltinFn::InsertBits, &[x, .., offset, count]) =
        (call.function, &call.args[..])
    else {
        return None;
    };
    let (width, known) = (8 * b.ty(x).scalar()?.size(), b.as_index(offset).zip(b.as_index(count)));
    if known.is_some_and(|(offset, count)| offset.saturating_add(count) <= width) {
        return Some([offset, count]);
    }
    let offset = b.min(offset, width);
    Some([offset, b.min(count, b.sub(width, offset))])
}

/// The result of `extractBits` or `insertBits`.
pub fn field(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    let ([offset, count], x) = (field_within_width(b, call)?, call.args[0]);
    let width = 8 * b.ty(x).scalar()?.size();
    match call.args[..] {
        [_, _, _] => {
            let at_top = b.shl(x, b.sub(b.sub(width, offset), count));
            Some(b.select(b.shr(at_top, b.sub(width, count)), 0, b.eq(count, 0)))
        }
        [_, new, _, _] => {
            let scalar = b.ty(x).scalar()?;
            let all = b.not(b.zero(b.ty(x).with_scalar(scalar.unsigned())));
            let ones = b.convert(b.shl(b.shr(all, b.sub(width, count)), offset), scalar);
            let mask = b.select(ones, 0, b.eq(count, 0));
            Some(b.or(b.and(x, b.not(mask)), b.and(b.shl(new, offset), mask)))
        }
        _ => None,
    }
}
