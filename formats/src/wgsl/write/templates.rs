//! Keeping comparisons from being read as template lists.
//!
//! WGSL takes `f(a < b, c > d)` for the template `a<b, c>`, and the `>` of `array<f32, n >> 1>` for
//! the end of the list. Parentheses cure both.

use shaderpass_runtime::prelude::*;

use super::Writer;

/// Whether the name of a type that can be constructed ends in a template list.
pub fn has_template_list(module: &Module, ty: Type) -> bool {
    match module.type_kind(ty) {
        TypeKind::Vector(scalar, _) | TypeKind::Matrix(scalar, ..) => suffix(scalar).is_none(),
        kind => matches!(kind, TypeKind::Array { .. }),
    }
}

/// The letter that stands for a scalar in names such as `vec3f`.
pub fn suffix(scalar: Scalar) -> Option<&'static str> {
    match scalar {
        Scalar::I32 => Some("i"),
        Scalar::U32 => Some("u"),
        Scalar::F16 => Some("h"),
        Scalar::F32 => Some("f"),
        _ => None,
    }
}

impl Writer<'_> {
    /// Whether an argument needs parentheses, given those that follow it.
    pub(super) fn opens_list(&self, argument: Value, later: &[Value]) -> bool {
        use BinaryOp::{BitAnd, BitOr, BitXor};
        let is_loose = |def| match self.module.op(def) {
            Op::Binary(operator) => {
                operator.is_comparison() || matches!(operator, BitAnd | BitOr | BitXor)
            }
            op => matches!(op, Op::If | Op::Let),
        };
        !later.is_empty()
            && self.spelled(argument).is_some_and(is_loose)
            && self.spells(argument, |_, op| op == Some(Op::Binary(BinaryOp::Lt)))
            && later.iter().any(|&other| self.closes_list(other))
    }

    /// Whether an expression needs parentheses inside a template list.
    pub(super) fn disturbs_list(&self, value: Value) -> bool {
        use BinaryOp::{Le, Lt, Shl};
        self.spells(value, |_, op| matches!(op, Some(Op::Binary(Lt | Le | Shl))))
            || self.closes_list(value)
    }

    fn closes_list(&self, value: Value) -> bool {
        use BinaryOp::{Ge, Gt, Shr};
        self.spells(value, |ty, op| match op {
            None | Some(Op::Construct | Op::Convert) => has_template_list(self.module, ty),
            Some(op) => matches!(op, Op::Binary(Gt | Ge | Shr) | Op::Bitcast),
        })
    }

    /// Whether any part of a value's expression passes a test of its type and its op. A constant
    /// has no op, and a name is not tested.
    fn spells(&self, value: Value, test: impl Fn(Type, Option<Op>) -> bool) -> bool {
        let module = self.module;
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let op = match self.spelled(value) {
                Some(def) => {
                    pending.extend(module.operands(def));
                    pending.extend(self.plan.short_circuit(def).map(|circuit| circuit.rhs));
                    Some(module.op(def))
                }
                None if module.is_constant(value) && module.name(value).is_none() => None,
                None => continue,
            };
            if test(module.ty(value), op) {
                return true;
            }
        }
        false
    }
}
