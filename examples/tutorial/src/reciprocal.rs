use shaderpass::prelude::*;

/// Multiplies by the reciprocal of a constant, in place of dividing by it.
#[pass(changes_behavior)]
pub fn multiply_by_reciprocal(
    module: &mut Module,
    /// Whether to do so only for powers of two, which keeps results exact.
    #[option(default = true)]
    exact: bool,
) {
    module.rewrite(|b, op: Binary| {
        if op.operator != BinaryOp::Div {
            return None;
        }
        let divisor = b.as_literal(op.rhs)?.as_float().filter(|&divisor| divisor != 0.0)?;
        if exact && divisor.abs().log2().fract() != 0.0 {
            b.remark(op.inst, format!("1/{divisor} is not exact"));
            return None;
        }
        Some(b.mul(op.lhs, 1.0 / divisor))
    });
}
