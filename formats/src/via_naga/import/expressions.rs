//! Expressions.

use naga::{Expression, Handle, SampleLevel, Span};
use shaderpass_runtime::ir::*;
use smallvec::SmallVec;

use super::{Imported, Importer};
use crate::via_naga::tables::*;

type Expr = Handle<Expression>;
pub(super) type Values = SmallVec<[Value; 8]>;

impl Importer<'_> {
    pub(super) fn values(
        &mut self,
        expressions: impl IntoIterator<Item = impl Into<Option<Expr>>>,
    ) -> Imported<Values> {
        let mut values = Values::new();
        for expression in expressions.into_iter().filter_map(Into::into) {
            values.push(self.value(expression)?);
        }
        Ok(values)
    }

    fn apply(
        &mut self,
        op: Op,
        operands: impl IntoIterator<Item = impl Into<Option<Expr>>>,
        span: Span,
    ) -> Imported<Value> {
        let operands = self.values(operands)?;
        Ok(self.builder(span).value(op, &operands, None))
    }

    pub(super) fn is_atomic(&self, pointer: Value) -> bool {
        let pointer = self.module.target(pointer);
        pointer.is_some_and(|to| matches!(self.module.type_kind(to.pointee), TypeKind::Atomic(_)))
    }

    /// Builds an expression at the current place.
    pub(super) fn compute(&mut self, expression: Expr) -> Imported<Value> {
        use Expression as E;
        let (theirs, span) =
            (&self.scope.expressions[expression], self.scope.expressions.get_span(expression));
        match *theirs {
            E::Literal(literal) => {
                self.literal(literal, span).map(|literal| self.module.constant(literal))
            }
            E::Constant(constant) => self.constant_value(constant),
            E::Override(handle) => self.override_value(handle),
            E::ZeroValue(ty) => self.ty(ty).map(|ty| self.module.zero(ty)),
            E::FunctionArgument(index) => Ok(self.scope.params[index as usize]),
            E::GlobalVariable(var) => Ok(self.globals[var.index()]),
            E::LocalVariable(var) => Ok(self.scope.locals[var.index()]),
            E::Compose { .. } | E::Splat { .. } => self.compose(expression, Self::value),
            E::Access { .. } | E::AccessIndex { .. } => self.access(expression, span),
            E::Swizzle { size, vector, pattern } => {
                let lanes = Lanes::new(&pattern.map(|lane| lane as u8)[..size as usize]);
                self.apply(Op::Swizzle(self.known(lanes, pattern, span)?), [vector], span)
            }
            E::Load { pointer } => {
                let pointer = self.value(pointer)?;
                let op = if self.is_atomic(pointer) {
                    Op::Builtin(BuiltinFn::AtomicLoad)
                } else {
                    Op::Load
                };
                Ok(self.builder(span).value(op, &[pointer], None))
            }
            E::Unary { op: naga::UnaryOperator::Negate, expr } => {
                self.apply(Op::Unary(UnaryOp::Neg), [expr], span)
            }
            E::Unary { expr, .. } => self.apply(Op::Unary(UnaryOp::Not), [expr], span),
            E::Binary { op, left, right } => self.apply(
                Op::Binary(self.known(OPERATORS.to_ours(op), op, span)?),
                [left, right],
                span,
            ),
            E::As { expr, target } => {
                let (value, scalar) = (self.value(expr)?, self.scalar(target, span)?);
                let ty = self.module.ty(value).with_scalar(scalar);
                Ok(self.cast(Op::Convert, value, ty, span))
            }
            E::Bitcast { expr, ty } => {
                let (value, ty) = (self.value(expr)?, self.ty(ty)?);
                Ok(self.cast(Op::Bitcast, value, ty, span))
            }
            E::Math { fun: naga::MathFunction::Outer, arg, arg1, .. } => {
                self.outer_product([Some(arg), arg1], span)
            }
            E::ImageSample { .. } => self.sample(theirs, span),
            // The statement that gives it a value is in dead code, and so then is this use.
            E::CallResult(function) => {
                let result = self.naga.functions[function].result.as_ref();
                let ty = result.map_or(Ok(Type::INVALID), |result| self.ty(result.ty))?;
                Ok(self.module.zero(ty))
            }
            E::AtomicResult { ty, .. }
            | E::WorkGroupUniformLoadResult { ty }
            | E::SubgroupOperationResult { ty } => self.ty(ty).map(|ty| self.module.zero(ty)),
            E::SubgroupBallotResult => Ok(self.module.zero(Type::VEC4U)),
            E::RayQueryProceedResult => Ok(self.module.zero(Type::BOOL)),
            _ => {
                let (function, args) = self.builtin_call(theirs, span)?;
                self.apply(Op::Builtin(function), args, span)
            }
        }
    }

    fn builtin_call(
        &self,
        expression: &Expression,
        span: Span,
    ) -> Imported<(BuiltinFn, SmallVec<[Option<Expr>; 5]>)> {
        use {BuiltinFn as F, Expression as E, naga::ImageQuery};
        let (function, args): (_, &[_]) = match *expression {
            E::Math { fun, arg, arg1, arg2, arg3 } => {
                (self.known(MATH.to_ours(fun), fun, span)?, &[Some(arg), arg1, arg2, arg3])
            }
            E::Select { condition, accept, reject } => {
                (F::Select, &[reject, accept, condition].map(Some))
            }
            E::Relational { fun, argument } => {
                (self.known(RELATIONS.to_ours(fun), fun, span)?, &[Some(argument)])
            }
            E::Derivative { axis, ctrl, expr } => {
                (self.known(DERIVATIVES.to_ours((axis, ctrl)), axis, span)?, &[Some(expr)])
            }
            E::ArrayLength(array) => (F::ArrayLength, &[Some(array)]),
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                (F::TextureLoad, &[Some(image), Some(coordinate), array_index, level, sample])
            }
            E::ImageQuery { image, query } => match query {
                ImageQuery::Size { level } => (F::TextureDimensions, &[Some(image), level]),
                ImageQuery::NumLevels => (F::TextureNumLevels, &[Some(image)]),
                ImageQuery::NumLayers => (F::TextureNumLayers, &[Some(image)]),
                ImageQuery::NumSamples => (F::TextureNumSamples, &[Some(image)]),
            },
            E::RayQueryGetIntersection { query, committed: true } => {
                (F::RayQueryGetCommittedIntersection, &[Some(query)])
            }
            E::RayQueryGetIntersection { query, .. } => {
                (F::RayQueryGetCandidateIntersection, &[Some(query)])
            }
            E::RayQueryVertexPositions { query, committed: true } => {
                (F::GetCommittedHitVertexPositions, &[Some(query)])
            }
            E::RayQueryVertexPositions { query, .. } => {
                (F::GetCandidateHitVertexPositions, &[Some(query)])
            }
            E::CooperativeLoad { .. } | E::CooperativeMultiplyAdd { .. } => {
                return self.unsupported("cooperative matrices", span);
            }
            _ => return self.unsupported("ray-tracing pipelines", span),
        };
        Ok((function, args.into()))
    }

    fn literal(&self, literal: naga::Literal, span: Span) -> Imported<Literal> {
        use naga::Literal as L;
        let ours = match literal {
            L::Bool(value) => Some(value.into()),
            L::I16(value) => Some(value.into()),
            L::I32(value) => Some(value.into()),
            L::I64(value) => Some(value.into()),
            L::U16(value) => Some(value.into()),
            L::U32(value) => Some(value.into()),
            L::U64(value) => Some(value.into()),
            L::F16(value) => Literal::float(Scalar::F16, value.to_f64()),
            L::F32(value) => Some(value.into()),
            L::F64(value) => Literal::float(Scalar::F64, value),
            L::AbstractInt(_) | L::AbstractFloat(_) => None,
        };
        self.known(ours, literal, span)
    }

    /// The value of an expression, as a constant if it is one, even where a `let` also names it.
    pub(super) fn constant(&mut self, expression: Expr) -> Imported<Value> {
        match self.scope.expressions[expression] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => {
                self.compute(expression)
            }
            Expression::Compose { .. } | Expression::Splat { .. } => {
                self.compose(expression, Self::constant)
            }
            _ => self.value(expression),
        }
    }

    fn compose(
        &mut self,
        expression: Expr,
        part: fn(&mut Self, Expr) -> Imported<Value>,
    ) -> Imported<Value> {
        let span = self.scope.expressions.get_span(expression);
        let (ty, parts) = match self.scope.expressions[expression] {
            Expression::Compose { ty, ref components } => (
                self.ty(ty)?,
                components
                    .iter()
                    .map(|&component| part(self, component))
                    .collect::<Imported<Values>>()?,
            ),
            Expression::Splat { size, value } => {
                let scalar = part(self, value)?;
                return Ok(self.builder(span).splat(scalar, size.into()));
            }
            _ => return self.value(expression),
        };
        let elements = if ty.is_vector() { self.lanes_of(&parts) } else { parts.clone() };
        Ok(self
            .module
            .composite(ty, &elements)
            .unwrap_or_else(|| self.builder(span).value(Op::Construct, &parts, Some(ty))))
    }

    /// The parts of a vector, with constant vectors taken apart.
    fn lanes_of(&mut self, parts: &[Value]) -> Values {
        let mut lanes = Values::new();
        for &part in parts {
            match self.module.constant_lanes(part).filter(|each| each.len() > 1) {
                Some(each) => lanes.extend(each.into_iter().map(|lane| self.module.constant(lane))),
                None => lanes.push(part),
            }
        }
        lanes
    }

    /// naga's SPIR-V reader wraps many integer constants in a cast that changes nothing but the type.
    fn cast(&mut self, op: Op, value: Value, ty: Type, span: Span) -> Value {
        let from = self.module.ty(value);
        let same_number = ty
            .scalar()
            .filter(|&to| from.with_scalar(to) == ty && self.module.name(value).is_none())
            .and_then(|to| {
                let keeps_number =
                    op == Op::Convert || to.is_integer() && from.scalar()?.size() == to.size();
                let lanes = self.lanes_of(&[value]).into_iter().map(|lane| {
                    let number = self
                        .module
                        .as_literal(lane)?
                        .as_int()
                        .filter(|number| keeps_number && number.abs() <= 2048)?;
                    Some(self.module.constant(Literal::int(to, number)?))
                });
                let lanes = lanes.collect::<Option<Values>>()?;
                if ty.is_scalar() { Some(lanes[0]) } else { self.module.composite(ty, &lanes) }
            });
        same_number.unwrap_or_else(|| self.builder(span).value(op, &[value], Some(ty)))
    }

    /// Whether an access waits to become part of a longer one.
    pub(super) fn is_deferred(&self, expression: Expr) -> bool {
        matches!(
            self.scope.expressions[expression],
            Expression::Access { .. } | Expression::AccessIndex { .. }
        ) && self.scope.is_base[expression.index()]
            && self.scope.name(expression).is_none()
            && !self.scope.is_visible(expression)
    }

    fn access(&mut self, mut link: Expr, span: Span) -> Imported<Value> {
        let mut operands = Values::new();
        while operands.is_empty() || self.is_deferred(link) {
            let (base, index) = match self.scope.expressions[link] {
                Expression::Access { base, index } => (base, self.value(index)?),
                Expression::AccessIndex { base, index } => (base, self.module.constant(index)),
                _ => break,
            };
            operands.push(index);
            link = base;
        }
        operands.push(self.value(link)?);
        operands.reverse();
        Ok(self.builder(span).value(Op::Access, &operands, None))
    }

    fn outer_product(&mut self, vectors: [Option<Expr>; 2], span: Span) -> Imported<Value> {
        let vectors = self.values(vectors)?;
        let b = self.builder(span);
        let [(scalar, rows), (_, columns)] =
            [0, 1].map(|side| b.ty(vectors[side]).as_lanes().unwrap_or((Scalar::F32, 1)));
        let column = |index| b.mul(vectors[0], b.access(vectors[1], [index]));
        Ok(b.construct(Type::matrix(scalar, columns, rows), (0..columns).map(column)))
    }

    fn sample(&mut self, expression: &Expression, span: Span) -> Imported<Value> {
        use BuiltinFn as F;
        let Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        } = *expression
        else {
            return self.unsupported("this expression", span);
        };
        let mut args =
            self.values([Some(image), Some(sampler), Some(coordinate), array_index, depth_ref])?;
        let is_depth = matches!(self.module.type_kind(self.module.ty(args[0])), TypeKind::Texture(t) if t.class == TextureClass::Depth);
        let (function, more) = match (gather, depth_ref, level) {
            _ if clamp_to_edge => (F::TextureSampleBaseClampToEdge, [None; 2]),
            (Some(_), Some(_), _) => (F::TextureGatherCompare, [None; 2]),
            (Some(component), None, _) => {
                args.insert_many(0, (!is_depth).then(|| self.module.constant(component as i32)));
                (F::TextureGather, [None; 2])
            }
            (None, Some(_), SampleLevel::Auto) => (F::TextureSampleCompare, [None; 2]),
            (None, Some(_), _) => (F::TextureSampleCompareLevel, [None; 2]),
            (None, None, SampleLevel::Auto) => (F::TextureSample, [None; 2]),
            (None, None, SampleLevel::Zero) => {
                args.push(self.module.zero(if is_depth { Type::I32 } else { Type::F32 }));
                (F::TextureSampleLevel, [None; 2])
            }
            (None, None, SampleLevel::Exact(level)) => (F::TextureSampleLevel, [Some(level), None]),
            (None, None, SampleLevel::Bias(bias)) => (F::TextureSampleBias, [Some(bias), None]),
            (None, None, SampleLevel::Gradient { x, y }) => {
                (F::TextureSampleGrad, [Some(x), Some(y)])
            }
        };
        args.extend(self.values(more)?);
        args.extend(offset.map(|offset| self.constant(offset)).transpose()?);
        Ok(self.builder(span).value(Op::Builtin(function), &args, None))
    }
}
