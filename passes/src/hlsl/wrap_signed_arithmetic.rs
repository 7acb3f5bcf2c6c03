use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use shaderpass::prelude::*;

/// Adds, subtracts, multiplies and negates signed integers as unsigned ones.
///
/// WGSL's integers wrap, and DXC assumes that signed ones never do. The step of a plain counted
/// loop cannot, and is left alone.
///
/// ```wgsl
/// return a * b + 1;
/// ```
///
/// becomes
///
/// ```wgsl
/// return i32(u32(a) * u32(b) + 1u);
/// ```
#[pass(allows(any))]
pub fn wrap_signed_arithmetic(module: &mut Module) {
    let may_overflow = |&inst: &Inst| {
        use {BinaryOp::*, UnaryOp::Neg};
        let is_signed = |value| module.ty(value).scalar().is_some_and(Scalar::is_signed);
        matches!(module.op(inst), Op::Binary(Add | Sub | Mul) | Op::Unary(Neg))
            && module.result(inst).is_some_and(is_signed)
    };

    // In program order, so that a chain of them is converted only at its ends.
    let mut work = Vec::new();
    let found = module.find_where(|_, inst| may_overflow(&inst));
    for function in BTreeSet::from_iter(found.iter().filter_map(|&inst| module.function_of(inst))) {
        work.extend(module.walk(module.body(function)).filter(may_overflow));
    }
    if work.is_empty() {
        return;
    }
    let loops = module.analysis::<CountedLoops>();
    let steps = FxHashSet::from_iter(loops.all().iter().map(|each| each.change()));
    work.retain(|inst| !steps.contains(inst));
    module.rewrite_each(work, |b, inst: Inst| {
        let (op, signed) = (b.op(inst), b.ty(b.result(inst)?).scalar()?);
        let mut operands = b.operands(inst);
        for operand in &mut operands {
            *operand = unsigned(b, *operand);
        }
        let wrapped = match op {
            Op::Unary(_) => b.sub(0, operands[0]),
            _ => b.value(op, &operands, None),
        };
        Some(b.convert(wrapped, signed))
    });
}

fn unsigned(b: &Builder<'_>, value: Value) -> Value {
    let scalar = b.ty(value).scalar().map_or(Scalar::U32, Scalar::unsigned);
    match b.def_as::<Convert>(value) {
        Some(cast) if b.ty(cast.value).scalar() == Some(scalar) && b.name(value).is_none() => {
            cast.value
        }
        _ => {
            let cast = b.convert(value, scalar);
            b.def(cast).and_then(|cast| b.evaluate(cast)).unwrap_or(cast)
        }
    }
}
