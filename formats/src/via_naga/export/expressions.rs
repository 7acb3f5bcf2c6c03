//! Values and pure instructions.

use naga::{Expression, Span, Statement};
use shaderpass_runtime::prelude::*;

use super::{Exported, Exporter, Expr, span};
use crate::via_naga::tables::OPERATORS;

impl Exporter<'_> {
    /// Adds an expression, with the `Emit` without which naga's writers would panic.
    pub(super) fn append(&mut self, expression: Expression, span: Span) -> Expr {
        use Expression as E;
        let Some((function, block)) = &mut self.body else {
            return self.naga.global_expressions.append(expression, span);
        };
        let is_result = matches!(
            expression,
            E::CallResult(_)
                | E::AtomicResult { .. }
                | E::WorkGroupUniformLoadResult { .. }
                | E::RayQueryProceedResult
                | E::SubgroupBallotResult
                | E::SubgroupOperationResult { .. }
        );
        let needs_emit = !is_result && !expression.needs_pre_emit();
        let handle = function.expressions.append(expression, span);
        if needs_emit {
            block.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle)), span);
        }
        handle
    }

    pub(super) fn values(&mut self, values: &[Value]) -> Exported<Vec<Expr>> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// The expression for a value. Those of the module get a new one at each use.
    pub(super) fn value(&mut self, value: Value) -> Exported<Expr> {
        let module = self.module;
        let expression = match (self.values[value], self.globals[value], module.def(value)) {
            (Some(handle), ..) => return Ok(handle),
            (_, Some(global), _) => Expression::GlobalVariable(global),
            (_, _, Some(def)) if module.op(def) == Op::Override => {
                Expression::Override(self.override_of(value)?)
            }
            (_, _, Some(def)) => return self.compute(def, value),
            _ if module.name(value).is_some() => Expression::Constant(self.constant(value)?),
            _ => return self.spell_constant(value),
        };
        Ok(self.append(expression, Span::UNDEFINED))
    }

    pub(super) fn spell_constant(&mut self, value: Value) -> Exported<Expr> {
        let ty = self.module.ty(value);
        let count = self.module.element_count(ty).unwrap_or(0);
        let expression = match self.module.as_constant(value) {
            Some(Constant::Literal(literal)) => Expression::Literal(self.literal(literal)?),
            // naga's writer of GLSL mistakes the type of a splat that is a texel offset.
            Some(Constant::Splat(all)) if ty.is_vector() && ty.scalar() != Some(Scalar::I32) => {
                Expression::Splat { size: self.size(count)?, value: self.value(all)? }
            }
            Some(Constant::Splat(all)) => Expression::Compose {
                ty: self.ty(ty)?,
                components: vec![self.value(all)?; count as usize],
            },
            Some(Constant::Composite(each)) => {
                Expression::Compose { ty: self.ty(ty)?, components: self.values(&each)? }
            }
            Some(Constant::Zero) => Expression::ZeroValue(self.ty(ty)?),
            other => return self.known(None, other),
        };
        Ok(self.append(expression, Span::UNDEFINED))
    }

    fn literal(&self, literal: Literal) -> Exported<naga::Literal> {
        use naga::Literal as L;
        let (int, float) = (literal.as_int().unwrap_or(0), literal.as_float().unwrap_or(0.0));
        Ok(match literal.scalar() {
            Scalar::Bool => L::Bool(!literal.is_zero()),
            Scalar::I16 => L::I16(int as i16),
            Scalar::I32 => L::I32(int as i32),
            Scalar::I64 => L::I64(int as i64),
            Scalar::U16 => L::U16(int as u16),
            Scalar::U32 => L::U32(int as u32),
            Scalar::U64 => L::U64(int as u64),
            Scalar::F16 => L::F16(half::f16::from_f64(float)),
            Scalar::F32 => L::F32(float as f32),
            Scalar::F64 => L::F64(float),
            _ => return self.known(None, literal),
        })
    }

    /// Builds an instruction that is an expression for naga too.
    pub(super) fn compute(&mut self, inst: Inst, result: Value) -> Exported<Expr> {
        let module = self.module;
        let (op, operands, ty, span) =
            (module.op(inst), module.operands(inst), module.ty(result), span(module.origin(inst)));
        if let Some(access) = module.view::<Access>(inst) {
            return self.access(&access, span);
        }
        if let Some(call) = module.view(inst) {
            return self.builtin_expression(&call, span);
        }
        let mut args = self.values(operands)?;
        let expression = match op {
            Op::Let => return Ok(args[0]),
            Op::Load => Expression::Load { pointer: args[0] },
            Op::Unary(UnaryOp::Neg) => {
                Expression::Unary { op: naga::UnaryOperator::Negate, expr: args[0] }
            }
            Op::Unary(UnaryOp::Not) if ty.scalar() == Some(Scalar::Bool) => {
                Expression::Unary { op: naga::UnaryOperator::LogicalNot, expr: args[0] }
            }
            Op::Unary(UnaryOp::Not) => {
                Expression::Unary { op: naga::UnaryOperator::BitwiseNot, expr: args[0] }
            }
            Op::Binary(operator) => {
                if self.body.is_some() && self.is_refused_constant(operator, operands) {
                    args[1] = self.through_memory(args[1], module.ty(operands[1]), span)?;
                }
                // In an override's expression, naga evaluates only these for `bool`.
                let op = match (operator, ty == Type::BOOL && module.is_global(result)) {
                    (BinaryOp::BitAnd, true) => naga::BinaryOperator::LogicalAnd,
                    (BinaryOp::BitOr, true) => naga::BinaryOperator::LogicalOr,
                    _ => self.known(OPERATORS.to_naga(operator), operator)?,
                };
                Expression::Binary { op, left: args[0], right: args[1] }
            }
            Op::Swizzle(lanes) => {
                let lane = |index: usize| {
                    naga::SwizzleComponent::from_index(
                        lanes.as_slice().get(index).map_or(0, |&lane| lane.into()),
                    )
                };
                Expression::Swizzle {
                    size: self.size(lanes.as_slice().len() as u32)?,
                    vector: args[0],
                    pattern: std::array::from_fn(lane),
                }
            }
            Op::Construct => match (ty.as_lanes(), operands) {
                (Some((_, lanes)), &[only]) if module.ty(only).is_scalar() => {
                    Expression::Splat { size: self.size(lanes)?, value: args[0] }
                }
                (Some(_), [_]) => return Ok(args[0]),
                _ => Expression::Compose { ty: self.ty(ty)?, components: args },
            },
            Op::Convert => Expression::As { expr: args[0], target: self.scalar(ty)? },
            Op::Bitcast => Expression::Bitcast { expr: args[0], ty: self.ty(ty)? },
            _ => return self.known(None, op),
        };
        Ok(self.append(expression, span))
    }

    fn access(&mut self, access: &Access, span: Span) -> Exported<Expr> {
        let module = self.module;
        let mut base = self.value(access.base)?;
        for &index in &access.indices {
            let link = match module.as_index(index) {
                Some(index) => Expression::AccessIndex { base, index },
                None => {
                    let mut computed = self.value(index)?;
                    // naga sees through a `let`, and would refuse a constant that is out of range.
                    if self.body.is_some() && module.is_constant(module.access_path(index).0) {
                        computed = self.through_memory(computed, module.ty(index), span)?;
                    }
                    Expression::Access { base, index: computed }
                }
            };
            base = self.append(link, span);
        }
        Ok(base)
    }

    /// Whether naga's validator would refuse a constant divisor or shift, whose result we define.
    fn is_refused_constant(&self, operator: BinaryOp, operands: &[Value]) -> bool {
        let module = self.module;
        let Some(scalar) = module.ty(operands[0]).scalar().filter(|scalar| scalar.is_integer())
        else {
            return false;
        };
        let mut pending = vec![operands[1]];
        while let Some(value) = pending.pop() {
            let known = match (module.as_constant(value), module.def(value)) {
                (Some(Constant::Literal(literal)), _) => literal.as_int().unwrap_or(1),
                (Some(Constant::Zero), _) => 0,
                (constant, def) => {
                    let passes_on =
                        def.filter(|&def| matches!(module.op(def), Op::Let | Op::Construct));
                    pending.extend(passes_on.map_or(&[][..], |def| module.operands(def)));
                    pending.extend(match constant {
                        Some(Constant::Splat(all)) => vec![all],
                        Some(Constant::Composite(each)) => each,
                        _ => Vec::new(),
                    });
                    continue;
                }
            };
            let divides = matches!(operator, BinaryOp::Div | BinaryOp::Rem);
            if divides && known == 0 || operator.is_shift() && known >= (8 * scalar.size()).into() {
                return true;
            }
        }
        false
    }
}
