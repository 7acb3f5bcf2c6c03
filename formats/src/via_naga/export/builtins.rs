//! Builtin functions, some of which are expressions for naga and some statements.

use naga::{
    AtomicFunction, Expression, GatherMode, ImageQuery, RayQueryFunction, SampleLevel, Span,
    Statement,
};
use shaderpass_runtime::prelude::*;

use super::{Exported, Exporter, Expr};
use crate::via_naga::tables::*;

impl Exporter<'_> {
    fn optional(&mut self, call: &BuiltinCall, name: &str) -> Exported<Option<Expr>> {
        self.module.argument(call, name).map(|value| self.value(value)).transpose()
    }

    fn argument(&mut self, call: &BuiltinCall, name: &str) -> Exported<Expr> {
        let argument = self.optional(call, name)?;
        self.known(argument, call.function)
    }

    fn result_type(&mut self, call: &BuiltinCall) -> Exported<naga::Handle<naga::Type>> {
        self.ty(call.result.map_or(Type::INVALID, |result| self.module.ty(result)))
    }

    pub(super) fn builtin_expression(&mut self, call: &BuiltinCall, span: Span) -> Exported<Expr> {
        use {BuiltinFn as F, Expression as E};
        if call.function.name().starts_with("texture") {
            let expression = self.texture_expression(call)?;
            return Ok(self.append(expression, span));
        }
        // This registers the struct of a `modf` or the like.
        self.result_type(call)?;
        let (function, args) = (call.function, self.values(&call.args)?);
        let (first, rest) = (args[0], |index: usize| args.get(index).copied());
        let expression = match function {
            F::All | F::Any if self.module.ty(call.args[0]).is_scalar() => return Ok(first),
            F::Select => E::Select { condition: args[2], accept: args[1], reject: first },
            F::ArrayLength => E::ArrayLength(first),
            F::AtomicLoad => E::Load { pointer: first },
            F::RayQueryGetCommittedIntersection | F::RayQueryGetCandidateIntersection => {
                E::RayQueryGetIntersection {
                    query: first,
                    committed: function == F::RayQueryGetCommittedIntersection,
                }
            }
            F::GetCommittedHitVertexPositions | F::GetCandidateHitVertexPositions => {
                self.naga.generate_vertex_return_type();
                E::RayQueryVertexPositions {
                    query: first,
                    committed: function == F::GetCommittedHitVertexPositions,
                }
            }
            _ => match (RELATIONS.to_naga(function), DERIVATIVES.to_naga(function)) {
                (Some(fun), _) => E::Relational { fun, argument: first },
                (_, Some((axis, ctrl))) => E::Derivative { axis, ctrl, expr: first },
                _ => E::Math {
                    fun: self.known(MATH.to_naga(function), function)?,
                    arg: first,
                    arg1: rest(1),
                    arg2: rest(2),
                    arg3: rest(3),
                },
            },
        };
        Ok(self.append(expression, span))
    }

    fn texture_expression(&mut self, call: &BuiltinCall) -> Exported<Expression> {
        use BuiltinFn as F;
        let image = self.argument(call, "texture")?;
        let query = |query| Ok(Expression::ImageQuery { image, query });
        let level = match call.function {
            F::TextureDimensions => {
                return query(ImageQuery::Size { level: self.optional(call, "level")? });
            }
            F::TextureNumLevels => return query(ImageQuery::NumLevels),
            F::TextureNumLayers => return query(ImageQuery::NumLayers),
            F::TextureNumSamples => return query(ImageQuery::NumSamples),
            F::TextureLoad => {
                let (coordinate, array_index) =
                    (self.argument(call, "coords")?, self.optional(call, "layer")?);
                let (sample, level) =
                    (self.optional(call, "sample")?, self.optional(call, "level")?);
                return Ok(Expression::ImageLoad { image, coordinate, array_index, sample, level });
            }
            F::TextureSample | F::TextureSampleCompare => SampleLevel::Auto,
            F::TextureSampleBias => SampleLevel::Bias(self.argument(call, "bias")?),
            F::TextureSampleLevel => SampleLevel::Exact(self.argument(call, "level")?),
            F::TextureSampleGrad => SampleLevel::Gradient {
                x: self.argument(call, "ddx")?,
                y: self.argument(call, "ddy")?,
            },
            _ => SampleLevel::Zero,
        };
        let component =
            self.module.argument(call, "component").and_then(|value| self.module.as_index(value));
        let gathers = matches!(call.function, F::TextureGather | F::TextureGatherCompare);
        Ok(Expression::ImageSample {
            image,
            sampler: self.argument(call, "sampler")?,
            gather: gathers.then(|| naga::SwizzleComponent::from_index(component.unwrap_or(0))),
            coordinate: self.argument(call, "coords")?,
            array_index: self.optional(call, "layer")?,
            offset: self.optional(call, "offset")?,
            level,
            depth_ref: self.optional(call, "depth")?,
            clamp_to_edge: call.function == F::TextureSampleBaseClampToEdge,
        })
    }

    /// The statement for a builtin that writes, and the expression of its result.
    pub(super) fn builtin_statement(
        &mut self,
        call: &BuiltinCall,
        span: Span,
    ) -> Exported<(Statement, Option<Expr>)> {
        use {BuiltinFn as F, Statement as S};
        let function = call.function;
        let barrier = BARRIERS.to_naga(function).map(S::ControlBarrier);
        if let Some(statement) = barrier.or(FENCES.to_naga(function).map(S::MemoryBarrier)) {
            return Ok((statement, None));
        }
        if function.name().starts_with("texture") {
            let (image, coordinate) =
                (self.argument(call, "texture")?, self.argument(call, "coords")?);
            let (array_index, value) =
                (self.optional(call, "layer")?, self.argument(call, "value")?);
            return Ok(match TEXTURE_ATOMICS.to_naga(function) {
                Some(fun) => (S::ImageAtomic { image, coordinate, array_index, fun, value }, None),
                None => (S::ImageStore { image, coordinate, array_index, value }, None),
            });
        }
        let args = self.values(&call.args)?;
        let ray = |fun| Ok((S::RayQuery { query: args[0], fun }, None));
        let result = match function {
            F::AtomicStore => return Ok((S::Store { pointer: args[0], value: args[1] }, None)),
            F::RayQueryInitialize => {
                return ray(RayQueryFunction::Initialize {
                    acceleration_structure: args[1],
                    descriptor: args[2],
                });
            }
            F::RayQueryGenerateIntersection => {
                return ray(RayQueryFunction::GenerateIntersection { hit_t: args[1] });
            }
            F::RayQueryConfirmIntersection => return ray(RayQueryFunction::ConfirmIntersection),
            F::RayQueryTerminate => return ray(RayQueryFunction::Terminate),
            _ if function.name().starts_with("atomic") => return self.atomic(call, &args, span),
            F::RayQueryProceed => Expression::RayQueryProceedResult,
            F::WorkgroupUniformLoad => {
                Expression::WorkGroupUniformLoadResult { ty: self.result_type(call)? }
            }
            F::SubgroupBallot => Expression::SubgroupBallotResult,
            _ => Expression::SubgroupOperationResult { ty: self.result_type(call)? },
        };
        let (argument, result) = (args[0], self.append(result, span));
        let statement =
            match (function, COLLECTIVES.to_naga(function), BALLOT_SEARCHES.to_naga(function)) {
                (F::RayQueryProceed, ..) => {
                    S::RayQuery { query: argument, fun: RayQueryFunction::Proceed { result } }
                }
                (F::WorkgroupUniformLoad, ..) => {
                    S::WorkGroupUniformLoad { pointer: argument, result }
                }
                (F::SubgroupBallot, ..) => S::SubgroupBallot { result, predicate: Some(argument) },
                (_, Some((op, collective_op)), _) => {
                    S::SubgroupCollectiveOperation { op, collective_op, argument, result }
                }
                (_, _, Some(order)) => S::SubgroupBallotFindBit { order, argument, result },
                _ => {
                    S::SubgroupGather { mode: self.gather_mode(function, &args)?, argument, result }
                }
            };
        Ok((statement, Some(result)))
    }

    fn gather_mode(&self, function: BuiltinFn, args: &[Expr]) -> Exported<GatherMode> {
        Ok(match function {
            BuiltinFn::SubgroupBroadcastFirst => GatherMode::BroadcastFirst,
            BuiltinFn::SubgroupBroadcast => GatherMode::Broadcast(args[1]),
            BuiltinFn::SubgroupShuffle => GatherMode::Shuffle(args[1]),
            BuiltinFn::SubgroupShuffleDown => GatherMode::ShuffleDown(args[1]),
            BuiltinFn::SubgroupShuffleUp => GatherMode::ShuffleUp(args[1]),
            BuiltinFn::SubgroupShuffleXor => GatherMode::ShuffleXor(args[1]),
            BuiltinFn::QuadBroadcast => GatherMode::QuadBroadcast(args[1]),
            _ => GatherMode::QuadSwap(self.known(QUAD_SWAPS.to_naga(function), function)?),
        })
    }

    fn atomic(
        &mut self,
        call: &BuiltinCall,
        args: &[Expr],
        span: Span,
    ) -> Exported<(Statement, Option<Expr>)> {
        let comparison = call.function == BuiltinFn::AtomicCompareExchangeWeak;
        let fun = ATOMICS
            .to_naga(call.function)
            .unwrap_or(AtomicFunction::Exchange { compare: comparison.then(|| args[1]) });
        // Some devices have these two for 64 bits only if nothing takes the result.
        let is_wide_and_unused = |result| {
            self.module.use_count(result) == 0 && self.module.size_of(self.module.ty(result)) == 8
        };
        let result = match fun {
            AtomicFunction::Min | AtomicFunction::Max
                if call.result.is_some_and(is_wide_and_unused) =>
            {
                None
            }
            _ => Some(Expression::AtomicResult { ty: self.result_type(call)?, comparison }),
        };
        let result = result.map(|result| self.append(result, span));
        Ok((
            Statement::Atomic { pointer: args[0], fun, value: args[args.len() - 1], result },
            result,
        ))
    }
}
