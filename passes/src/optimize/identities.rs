//! Rewrites that hold for every value of the operands, to the bit.

use std::sync::LazyLock;

use shaderpass::prelude::*;

/// The identities of operators. `x + 0` is not one for floats, since it changes a negative zero.
static IDENTITIES: LazyLock<Rules> = LazyLock::new(|| {
    rules! {
        -(-x) => x;
        !(!x) => x;
        ~(~x) => x;
        x + 0 => x where x: int;
        x - 0 => x;
        x * 1 => x;
        x / 1 => x;
        x & true => x;
        x | false => x;
        x | 0 => x;
        x ^ 0 => x;
        x << 0 => x;
        x >> 0 => x;
        select(x, _, false) => x;
        select(_, x, true) => x;
        select(x, x, _) => x;
        transpose(transpose(m)) => m;
    }
});

/// A simpler value for the result of an instruction. New instructions go before it.
pub fn simplify(b: &Builder<'_>, inst: Inst, ty: Type) -> Option<Value> {
    match b.op(inst) {
        Op::Unary(_) | Op::Binary(_) | Op::Builtin(_) => IDENTITIES.replacement(b, inst),
        op => restructure(b, inst, op, ty),
    }
}

/// What a rule cannot say: it holds for any type, path or number of parts.
fn restructure(b: &Builder<'_>, inst: Inst, op: Op, ty: Type) -> Option<Value> {
    let operands = b.operands(inst);
    let same = |value: Value| (b.ty(value) == ty).then_some(value);
    match op {
        Op::Let => Some(operands[0]),
        Op::Convert => same(operands[0]),
        Op::Bitcast => same(operands[0]).or_else(|| same(b.def_as::<Bitcast>(operands[0])?.value)),
        Op::Access => access(b, operands[0], &operands[1..]),
        Op::Swizzle(picks) => {
            let lanes = picks.as_slice().iter().map(|&lane| source(b, operands[0], lane.into()));
            gather(b, inst, ty, &lanes.collect::<Vec<_>>())
        }
        Op::Construct if ty.is_vector() && operands.len() > 1 => {
            let of = |&part: &Value| {
                (0..b.element_count(b.ty(part)).unwrap_or(1)).map(move |lane| source(b, part, lane))
            };
            let lanes: Vec<_> = operands.iter().flat_map(of).collect();
            gather(b, inst, ty, &lanes).or_else(|| join_lanes(b, ty, &operands))
        }
        Op::Construct if !ty.is_vector() => {
            let Access { base, .. } = b.def_as(operands[0])?;
            let is_own_part = |(index, &part): (u32, &Value)| {
                b.def_as::<Access>(part).is_some_and(|it| {
                    it.base == base
                        && it.indices.len() == 1
                        && b.as_index(it.indices[0]) == Some(index)
                })
            };
            (b.ty(base) == ty && (0..).zip(&operands).all(is_own_part)).then_some(base)
        }
        _ => None,
    }
}

fn access(b: &Builder<'_>, base: Value, indices: &[Value]) -> Option<Value> {
    let (def, known) = (b.def(base)?, b.as_index(indices[0]));
    match b.op(def) {
        Op::Construct | Op::Swizzle(_) if b.ty(base).is_vector() => {
            let (whole, lane) = source(b, base, known?);
            (whole != base).then(|| b.access(whole, lane))
        }
        Op::Construct => Some(b.access(*b.operands(def).get(known? as usize)?, &indices[1..])),
        // A pointer that is used again is cheaper than a longer path each time.
        Op::Access if !b.is_handle(b.ty(base)) && b.use_count(base) == 1 => {
            let outer = b.operands(def);
            Some(b.access(outer[0], outer[1..].iter().chain(indices)))
        }
        _ => None,
    }
}

/// A scalar, or a lane of a vector.
type Source = (Value, Option<u32>);

/// Where a lane comes from, one step back.
fn source(b: &Builder<'_>, value: Value, lane: u32) -> Source {
    let own = (value, b.ty(value).is_vector().then_some(lane));
    let Some(def) = b.def(value) else { return own };
    let operands = b.operands(def);
    match (b.op(def), &operands[..]) {
        (Op::Swizzle(picks), &[vector]) => (vector, Some(picks.as_slice()[lane as usize].into())),
        (Op::Access, &[vector, index]) if b.ty(vector).is_vector() && b.is_constant(index) => {
            (vector, b.as_index(index))
        }
        (Op::Construct, parts) => {
            let lanes = |&part: &Value| match b.element_count(b.ty(part)) {
                Some(count) => (0..count).map(|lane| (part, Some(lane))).collect(),
                None => vec![if b.def_as::<Access>(part).is_some() {
                    source(b, part, 0)
                } else {
                    (part, None)
                }],
            };
            parts.iter().flat_map(lanes).cycle().nth(lane as usize).unwrap_or(own)
        }
        _ => own,
    }
}

/// A vector of these lanes, if that is simpler than the instruction.
fn gather(b: &Builder<'_>, inst: Inst, ty: Type, lanes: &[Source]) -> Option<Value> {
    let (first, operands) = (lanes[0].0, b.operands(inst));
    if lanes.iter().all(|&lane| lane == (first, None)) {
        return Some(b.splat(first, lanes.len() as u32));
    }
    if lanes.iter().all(|&(whole, _)| whole == first) {
        let picks: Vec<_> = lanes.iter().filter_map(|&(_, lane)| Some(lane? as u8)).collect();
        let op = Op::Swizzle(Lanes::new(&picks)?);
        if b.ty(first) == ty && picks.iter().copied().eq(0..picks.len() as u8) {
            return Some(first);
        }
        return (op != b.op(inst) || first != operands[0]).then(|| b.value(op, &[first], None));
    }
    let is_of_scalars = b.op(inst) != Op::Construct && lanes.iter().all(|(_, lane)| lane.is_none());
    is_of_scalars.then(|| b.construct(ty, lanes.iter().map(|&(scalar, _)| scalar)))
}

/// `vec4(v.x, v.y, v.z, w)` is `vec4(v, w)`, and `vec4(v.z, v.x, u)` is `vec4(v.zx, u)`.
fn join_lanes(b: &Builder<'_>, ty: Type, parts: &[Value]) -> Option<Value> {
    let lane_of = |part: Value| match b.ty(part).is_vector() {
        true => None,
        false => b.def_as::<Access>(part).and_then(|_| {
            let (vector, lane) = source(b, part, 0);
            Some((vector, lane? as u8))
        }),
    };
    let vector_of = |part| lane_of(part).map(|(vector, _)| vector);
    let mut joined = Vec::new();
    for run in parts.chunk_by(|&a, &z| vector_of(a).is_some() && vector_of(a) == vector_of(z)) {
        let picks: Vec<_> = run.iter().filter_map(|&part| Some(lane_of(part)?.1)).collect();
        let Some(vector) = vector_of(run[0]).filter(|_| run.len() > 1) else {
            joined.extend(run);
            continue;
        };
        if picks.iter().copied().eq(0..b.element_count(b.ty(vector))? as u8) {
            joined.push(vector);
        } else if run.iter().all(|&part| b.use_count(part) == 1) {
            joined.push(b.value(Op::Swizzle(Lanes::new(&picks)?), &[vector], None));
        } else {
            joined.extend(run);
        }
    }
    (joined.len() < parts.len()).then(|| b.construct(ty, joined))
}

#[test]
fn the_identities_hold_to_the_bit() {
    IDENTITIES.check_exactly().unwrap();
}
