//! Sets of the invocations of a subgroup, as the 128 bits of a `vec4u`.

use shaderpass::prelude::*;

use super::reduce;

/// The invocations whose index is below `end`.
pub fn below(b: &Builder<'_>, end: Value) -> Value {
    let firsts = b.operand([0_u32, 32, 64, 96]);
    let counts = b.sub(b.max(b.splat(end, 4), firsts), firsts);
    b.select(b.sub(b.shl(b.splat(1_u32, 4), counts), 1), u32::MAX, b.ge(counts, 32))
}

/// How many of a set have an index below `end`.
pub fn count_below(b: &Builder<'_>, ballot: Value, end: Value) -> Option<Value> {
    reduce(b, BinaryOp::Add, b.count_one_bits(b.and(ballot, below(b, end))))
}

pub fn contains(b: &Builder<'_>, ballot: Value, index: Value) -> Value {
    let word = b.access(ballot, [b.and(b.shr(index, 5), 3)]);
    b.ne(b.and(b.shr(word, b.and(index, 31)), 1), 0)
}

/// The value of a builtin mask, for the invocation `index` of a subgroup of `size`.
pub fn mask(b: &Builder<'_>, builtin: Builtin, index: Value, size: Value) -> Option<Value> {
    let next = || b.add(index, 1);
    Some(match builtin {
        Builtin::SubgroupLtMask => below(b, index),
        Builtin::SubgroupLeMask => below(b, next()),
        Builtin::SubgroupEqMask => b.xor(below(b, next()), below(b, index)),
        Builtin::SubgroupGeMask => b.xor(below(b, size), below(b, index)),
        Builtin::SubgroupGtMask => b.xor(below(b, size), below(b, next())),
        _ => return None,
    })
}

pub fn is_mask(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(
        builtin,
        SubgroupLtMask | SubgroupLeMask | SubgroupEqMask | SubgroupGeMask | SubgroupGtMask
    )
}
