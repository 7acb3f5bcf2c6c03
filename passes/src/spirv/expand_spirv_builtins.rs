use shaderpass::internals::Family;
use shaderpass::prelude::*;

use super::interpolants::on_input_variable;
use crate::DefineArithmetic;
use crate::expansions::{self, widen};

/// Spells out the builtin functions and operators that SPIR-V 1.3 has no instruction for.
///
/// Among them are integer and packed dot products, packing to bytes, counting zeros, the bit
/// builtins on 16 and 64 bits, adding and converting matrices, and `workgroupUniformLoad`. It also
/// clamps the bias of a sample as WGSL does, and leads `interpolateAt*` to its input variable.
#[pass(allows(any), after(DefineArithmetic))]
pub fn expand_spirv_builtins(module: &mut Module) {
    let may_be_missing = |module: &Module, inst| match module.op(inst) {
        Op::Builtin(_) => !expansions::is_common_call(module, inst),
        Op::Binary(_) | Op::Convert => {
            let is_odd = |ty: Type| {
                ty.is_matrix() || ty.is_vector() && ty.scalar().is_some_and(Scalar::is_integer)
            };
            module.result(inst).is_some_and(|it| is_odd(module.ty(it)))
        }
        _ => false,
    };
    module.rewrite_each(module.find_where(may_be_missing), |b, inst: Inst| {
        b.function()?;
        match b.op(inst) {
            Op::Builtin(_) => {
                let call = b.view(inst)?;
                expansions::expand(b, &call).or_else(|| builtin(b, &call))
            }
            op @ (Op::Binary(_) | Op::Convert) => {
                by_parts(b, op, &b.operands(inst), b.ty(b.result(inst)?))
            }
            _ => None,
        }
    });
}

fn by_parts(b: &Builder<'_>, op: Op, operands: &[Value], ty: Type) -> Option<Value> {
    match (op, operands, ty.as_matrix()) {
        (Op::Binary(BinaryOp::Mul), &[lhs, rhs], _)
            if ty.scalar()?.is_integer() && b.ty(lhs) != b.ty(rhs) =>
        {
            Some(b.mul(widen(b, lhs, rhs).unwrap_or(lhs), widen(b, rhs, lhs).unwrap_or(rhs)))
        }
        (
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Convert,
            _,
            Some((scalar, columns, rows)),
        ) => {
            let column = |index: u32| {
                let parts: Vec<_> =
                    operands.iter().map(|&matrix| b.access(matrix, [index])).collect();
                b.value(op, &parts, Some(Type::vector(scalar, rows)))
            };
            Some(b.construct(ty, (0..columns).map(column)))
        }
        _ => None,
    }
}

fn builtin(b: &Builder<'_>, call: &BuiltinCall) -> Option<Value> {
    use BuiltinFn::*;
    Some(match (call.function, &call.args[..]) {
        (Saturate, &[x]) => b.clamp(x, 0, 1),
        (Mix, &[x, y, amount]) => b.mix(x, y, widen(b, amount, x)?),
        (Select, &[if_false, if_true, condition]) => {
            b.select(if_false, if_true, widen(b, condition, if_true)?)
        }
        (QuadBroadcast, &[x, lane]) if !b.is_constant(lane) => {
            b.remove(call.inst);
            let mut result = b.quad_broadcast(x, 0);
            for other in 1..4 {
                let is_chosen = b.eq(lane, other);
                let is_chosen = widen(b, is_chosen, x).unwrap_or(is_chosen);
                result = b.select(result, b.quad_broadcast(x, other), is_chosen);
            }
            result
        }
        (InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, _) => {
            on_input_variable(b, call)?
        }
        (function, _) if function.family() == Family::TextureSample => {
            expansions::clamp_bias(b, call);
            return None;
        }
        _ => return None,
    })
}
