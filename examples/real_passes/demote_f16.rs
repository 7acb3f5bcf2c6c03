//! Changing the types of instructions and variables.

use shaderpass::ir::BuiltinFn::*;
use shaderpass::prelude::*;

const BUILTINS: &[BuiltinFn] =
    &[Abs, Min, Max, Clamp, Saturate, Mix, Dot, Normalize, Sqrt, Pow, Fma, Length, Cross, Reflect];

/// Does the arithmetic of these functions, or of all, in `f16`, and keeps their variables in it.
#[pass(changes_behavior)]
pub fn demote_f16(module: &mut Module, functions: Option<Vec<String>>) {
    let is_chosen = |name| functions.as_ref().is_none_or(|chosen| chosen.contains(&name));
    module.rewrite(|b, inst: Inst| {
        let (op, old) = (b.op(inst), b.result(inst)?);
        let ty = b.target(old).map_or(b.ty(old), |to| to.pointee);
        if ty.scalar()? != Scalar::F32 || !is_chosen(b.function_name(b.function()?)) {
            return None;
        }
        let half = ty.with_scalar(Scalar::F16);
        if op == Op::Var {
            b.set_variable_type(old, half);
        }
        let computes = matches!(op, Op::Binary(_) | Op::Unary(_) | Op::Swizzle(_) | Op::Construct)
            || matches!(op, Op::Builtin(function) if BUILTINS.contains(&function));
        let halves = b.operands(inst).into_iter().map(|operand| b.convert(operand, Scalar::F16));
        computes.then(|| b.convert(b.value(op, &Vec::from_iter(halves), Some(half)), Scalar::F32))
    });
    module.apply(&rules! { f16(f32(x)) => x; });
}
