use std::iter::successors;

use rustc_hash::FxHashMap;
use shaderpass::internals::Family;
use shaderpass::prelude::*;

use super::subgroups::Subgroups;

/// How far from a fence a barrier is looked for.
const LONGEST_RUN: usize = 16;

/// Spells out the builtin functions that GLSL and SPIR-V have and WGSL lacks.
///
/// `inverse` becomes a call to a new function, `isNan` and `isInf` look at the bits, the functions
/// of ballots go word by word, and subgroups exchange a `bool` as a `u32`. A fence next to a
/// workgroup barrier becomes a barrier. Any other fence stays, since a barrier there could make
/// invocations wait forever. The WGSL and HLSL writers run this pass by themselves.
#[pass(allows(any))]
pub fn expand_glsl_builtins(module: &mut Module) {
    use BuiltinFn::*;
    let may_be_missing = |op| {
        let Op::Builtin(function) = op else { return false };
        matches!(function, Inverse | IsInf | IsNan)
            || matches!(function.family(), Family::Fence | Family::Subgroup)
    };
    if !module.has_op(may_be_missing) {
        return;
    }
    let calls = module.find_where(|module, inst| may_be_missing(module.op(inst)));
    let subgroups = Subgroups::new(module, &calls);
    let mut inverters = FxHashMap::default();
    module.rewrite_each(calls, |b, call: BuiltinCall| match (call.function, &call.args[..]) {
        (Inverse, &[matrix]) if b.function().is_some() => {
            let inverter =
                *inverters.entry(b.ty(matrix)).or_insert_with(|| add_inverter(b, b.ty(matrix)));
            b.call(inverter, [matrix])
        }
        (IsInf, &[x]) if b.ty(x).scalar() == Some(Scalar::F64) => Some(b.gt(b.abs(x), f64::MAX)),
        (IsInf, &[x]) => Some(b.eq(magnitude_bits(b, x), f32::INFINITY.to_bits())),
        (IsNan, &[x]) => Some(b.gt(magnitude_bits(b, x), f32::INFINITY.to_bits())),
        (function, _) if function.family() == Family::Subgroup => {
            let value = subgroups.expand(b, &call)?;
            b.remove(call.inst);
            Some(value)
        }
        _ => {
            strengthen_fence(b, &call);
            None
        }
    });
}

/// Each entry of the inverse is a cofactor of the transpose, over the determinant.
fn add_inverter(b: &Builder<'_>, ty: Type) -> Function {
    let (scalar, size, _) = ty.as_matrix().unwrap_or((Scalar::F32, 0, 0));
    let function = b.add_function(&format!("inverse{size}x{size}"), Some(ty));
    let m = b.add_param(function, "m", ty);
    let others = |skipped| (0..size).filter(move |&index| index != skipped);
    let cofactor = |column: u32, row: u32| {
        let part = |c| {
            let lanes = others(row).map(|r| b.access(m, [c, r])).collect::<Vec<_>>();
            if size == 2 { lanes[0] } else { b.construct(Type::vector(scalar, size - 1), lanes) }
        };
        let minor = match others(column).map(part).collect::<Vec<_>>()[..] {
            [only] => only,
            ref columns => {
                b.determinant(b.construct(Type::matrix(scalar, size - 1, size - 1), columns))
            }
        };
        if (column + row).is_multiple_of(2) { minor } else { b.neg(minor) }
    };
    b.at(Position::Start(b.body(function)), || {
        let column = |c| {
            b.named(
                &format!("column{c}"),
                b.construct(Type::vector(scalar, size), (0..size).map(|r| cofactor(r, c))),
            )
        };
        b.return_value(b.mul(b.construct(ty, (0..size).map(column)), b.div(1, b.determinant(m))));
    });
    function
}

/// The bits of a float as an `f32`, without the sign.
fn magnitude_bits(b: &Builder<'_>, x: Value) -> Value {
    let single = if b.ty(x).scalar() == Some(Scalar::F32) { x } else { b.convert(x, Scalar::F32) };
    b.and(b.bitcast(single, b.ty(x).with_scalar(Scalar::U32)), i32::MAX)
}

fn barrier_for(function: BuiltinFn) -> Option<BuiltinFn> {
    use BuiltinFn::*;
    match function {
        StorageFence | StorageBarrier => Some(StorageBarrier),
        TextureFence | TextureBarrier => Some(TextureBarrier),
        WorkgroupFence | WorkgroupBarrier => Some(WorkgroupBarrier),
        _ => None,
    }
}

fn strengthen_fence(b: &Builder<'_>, call: &BuiltinCall) {
    let Some(barrier) = barrier_for(call.function).filter(|&barrier| barrier != call.function)
    else {
        return;
    };
    let mut barriers = barriers_in(b, successors(b.next(call.inst), |&inst| b.next(inst)));
    if barriers.is_empty() {
        barriers = barriers_in(b, successors(b.previous(call.inst), |&inst| b.previous(inst)));
    }
    if barriers.is_empty() {
        return;
    }
    if !barriers.contains(&barrier) {
        b.emit(Op::Builtin(barrier), &[], None);
    }
    b.remove(call.inst);
}

/// The barriers among the barriers and fences with which these instructions start.
fn barriers_in(b: &Builder<'_>, insts: impl Iterator<Item = Inst>) -> Vec<BuiltinFn> {
    let run = insts.take(LONGEST_RUN).map_while(|inst| match b.op(inst) {
        Op::Builtin(function) if barrier_for(function).is_some() => Some(function),
        _ => None,
    });
    run.filter(|function| function.family() == Family::Barrier).collect()
}
