//! Constants, and keeping WGSL from evaluating them too early.
//!
//! WGSL evaluates an expression of constants when the shader is created, and refuses one that
//! overflows or divides by zero, although the same instruction has a defined result at run time.
//! Such an operand gets a declaration at the top of the function.

use shaderpass_runtime::prelude::*;

use super::expressions::Expr;
use super::{Writer, Written};
use crate::print::inlining::Placement;
use crate::print::precedence::Level;

impl Writer<'_> {
    pub(super) fn constant(&mut self, value: Value, constant: Constant) -> Written<Expr> {
        let ty = self.module.ty(value);
        let parts = match constant {
            Constant::Literal(literal) => return self.literal(literal),
            Constant::Splat(all) if ty.is_vector() => vec![all],
            Constant::Splat(all) => vec![all; self.module.element_count(ty).unwrap_or(0) as usize],
            Constant::Composite(each) => each,
            _ => Vec::new(),
        };
        let parts = parts.into_iter().map(|part| self.value(part)).collect::<Written<_>>()?;
        self.construct(ty, parts)
    }

    fn literal(&mut self, literal: Literal) -> Written<Expr> {
        let scalar = literal.scalar();
        self.require_scalar(scalar);
        let text = match (scalar, literal.as_int(), literal.as_float()) {
            (_, _, Some(value)) if !value.is_finite() => {
                return self.refuse(format_args!("the constant {value}"), Origin::Unknown);
            }
            (Scalar::I16 | Scalar::U16, Some(value), _) => format!("{scalar}({value})"),
            // The digits alone are out of range.
            (Scalar::I32, Some(value), _) if value == i32::MIN.into() => format!("i32({value})"),
            (Scalar::I64, Some(value), _) if value == i64::MIN.into() => {
                format!("i64({} - 1)", value + 1)
            }
            (Scalar::I32, Some(value), _) => value.to_string(),
            (Scalar::F32, _, Some(value)) => {
                // Without a suffix the digits are read as an `f64` first, and must survive that.
                let short = format!("{:?}", value as f32);
                let survives =
                    |wide: f64| f64::from(wide as f32) == value && wide.abs() <= f32::MAX.into();
                if short.parse().is_ok_and(survives) { short } else { format!("{value:?}") }
            }
            _ => literal.to_string(),
        };
        let level = if text.starts_with('-') { Level::Unary } else { Level::Primary };
        Ok(Expr { text, level })
    }

    /// Whether a value is spelled as a WGSL const-expression.
    pub(super) fn is_const_expression(&self, value: Value) -> bool {
        let module = self.module;
        let Some(def) = module.def(value) else { return module.is_constant(value) };
        let is_global = module.is_global(value);
        let passes_on = match module.op(def) {
            Op::Construct | Op::Swizzle(_) | Op::Access => {
                is_global || self.plan.placement(def) == Placement::Inline
            }
            op => is_global && op.is_expression(),
        };
        passes_on && module.operands(def).iter().all(|&operand| self.is_const_expression(operand))
    }

    pub(super) fn operands(&mut self, inst: Inst) -> Written<Vec<Expr>> {
        self.guarded(self.module.op(inst), self.module.operands(inst))
    }

    /// Operands as text, with a name in place of one that WGSL would evaluate too early.
    pub(super) fn guarded(&mut self, op: Op, operands: &[Value]) -> Written<Vec<Expr>> {
        let mut texts =
            operands.iter().map(|&operand| self.value(operand)).collect::<Written<Vec<_>>>()?;
        let computes =
            matches!(op, Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Builtin(_));
        let all_constant = || operands.iter().all(|&operand| self.is_const_expression(operand));
        let guard = match self.refused_operand(op, operands) {
            _ if self.preamble.is_none() => None,
            // naga sees through a `let` here.
            Some(index) => Some(("var", index)),
            None => {
                (computes && op.effects() == Effects::Pure && all_constant()).then_some(("let", 0))
            }
        };
        if let Some((keyword, index)) = guard {
            let name = self.names.temporary("constant");
            let declaration = format!("    {keyword} {name} = {};\n", texts[index].text);
            self.preamble.get_or_insert_default().push_str(&declaration);
            texts[index] = Expr::primary(name);
        }
        Ok(texts)
    }

    /// An operand that WGSL refuses as a constant, whatever the other operands are.
    fn refused_operand(&self, op: Op, operands: &[Value]) -> Option<usize> {
        use BuiltinFn::{Clamp, ExtractBits, InsertBits, Ldexp, Smoothstep};
        let scalar = self.module.ty(*operands.first()?).scalar()?;
        let bits = f64::from(8 * scalar.size());
        // Tests one operand against itself, or against the next.
        let refuses = |first: usize, second: usize, test: &dyn Fn(f64, f64) -> bool| {
            let is_constant = self.is_const_expression(operands[first])
                && self.is_const_expression(operands[second]);
            let lanes = self
                .module
                .constant_lanes(operands[first])
                .zip(self.module.constant_lanes(operands[second]));
            (is_constant
                && lanes.is_none_or(|(a, b)| {
                    a.into_iter().zip(b).any(|(a, b)| test(a.as_number(), b.as_number()))
                }))
            .then_some(first)
        };
        match op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if scalar.is_integer() => {
                refuses(1, 1, &|divisor, _| divisor == 0.0)
            }
            Op::Binary(operator) if operator.is_shift() => {
                refuses(1, 1, &|amount, _| amount >= bits)
            }
            Op::Builtin(Clamp) => refuses(1, 2, &|low, high| low > high),
            Op::Builtin(Smoothstep) => refuses(0, 1, &|low, high| low == high),
            Op::Builtin(ExtractBits) => refuses(1, 2, &|offset, count| offset + count > bits),
            Op::Builtin(InsertBits) => refuses(2, 3, &|offset, count| offset + count > bits),
            Op::Builtin(Ldexp) => refuses(1, 1, &|exponent, _| {
                exponent > if scalar == Scalar::F16 { 16.0 } else { 128.0 }
            }),
            _ => None,
        }
    }
}
