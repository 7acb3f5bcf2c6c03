//! Builtin functions, some of which are expressions for naga and some statements.

use naga::{
    AtomicFunction, Expression, GatherMode, ImageQuery, RayQueryFunction, SampleLevel, Span,
    Statement,
};
use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

use super::{Exported, Exporter, Expr};
use crate::via_naga::tables::*;

impl Exporter<'_> {
    fn optional(&mut self, call: &BuiltinCall, name: &str) -> Exported<Option<Expr>> {
        self.module.argument(call, name).map(|value| self.value(value)).transpose()
    }

    fn argument(&mut self, call: &BuiltinCall, name: &str) -> Exported<Expr> {
        let argument = self.optional(call, name)?;
        self.held(argument, call.function)
    }

    /// What a table gave for a function, or else an error with its name.
    fn held<T>(&self, theirs: Option<T>, function: BuiltinFn) -> Exported<T> {
        theirs.map_or_else(|| self.refuse(format_args!("`{function}`")), Ok)
    }

    fn result_type(&mut self, call: &BuiltinCall) -> Exported<naga::Handle<naga::Type>> {
        self.ty(call.result.map_or(Type::INVALID, |result| self.module.ty(result)))
    }

    pub(super) fn builtin_expression(&mut self, call: &BuiltinCall, span: Span) -> Exported<Expr> {
        use {BuiltinFn as F, Expression as E};
        if call.function.family().is_texture() {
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
                    fun: self.held(MATH.to_naga(function), function)?,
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
            F::TextureSampleCompareLevel
            | F::TextureSampleBaseClampToEdge
            | F::TextureGather
            | F::TextureGatherCompare => SampleLevel::Zero,
            function => return self.held(None, function),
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
        let function = call.function;
        if function.family().is_texture() {
            return Ok((self.texture_statement(call)?, None));
        }
        let args = self.values(&call.args)?;
        let statement = match function.family() {
            Family::Barrier => {
                Statement::ControlBarrier(self.held(BARRIERS.to_naga(function), function)?)
            }
            Family::Fence => {
                Statement::MemoryBarrier(self.held(FENCES.to_naga(function), function)?)
            }
            Family::Atomic if function == BuiltinFn::AtomicStore => {
                Statement::Store { pointer: args[0], value: args[1] }
            }
            Family::Atomic => return self.atomic(call, &args, span),
            Family::RayQuery => return self.ray_query(function, &args, span),
            Family::Subgroup => return self.subgroup(call, &args, span),
            Family::UniformLoad => {
                let ty = self.result_type(call)?;
                let result = self.append(Expression::WorkGroupUniformLoadResult { ty }, span);
                let load = Statement::WorkGroupUniformLoad { pointer: args[0], result };
                return Ok((load, Some(result)));
            }
            _ => return self.held(None, function),
        };
        Ok((statement, None))
    }

    fn texture_statement(&mut self, call: &BuiltinCall) -> Exported<Statement> {
        let (image, coordinate) = (self.argument(call, "texture")?, self.argument(call, "coords")?);
        let (array_index, value) = (self.optional(call, "layer")?, self.argument(call, "value")?);
        if call.function == BuiltinFn::TextureStore {
            return Ok(Statement::ImageStore { image, coordinate, array_index, value });
        }
        let fun = self.held(TEXTURE_ATOMICS.to_naga(call.function), call.function)?;
        Ok(Statement::ImageAtomic { image, coordinate, array_index, fun, value })
    }

    fn ray_query(
        &mut self,
        function: BuiltinFn,
        args: &[Expr],
        span: Span,
    ) -> Exported<(Statement, Option<Expr>)> {
        let mut answer = None;
        let fun = match function {
            BuiltinFn::RayQueryInitialize => RayQueryFunction::Initialize {
                acceleration_structure: args[1],
                descriptor: args[2],
            },
            BuiltinFn::RayQueryGenerateIntersection => {
                RayQueryFunction::GenerateIntersection { hit_t: args[1] }
            }
            BuiltinFn::RayQueryConfirmIntersection => RayQueryFunction::ConfirmIntersection,
            BuiltinFn::RayQueryTerminate => RayQueryFunction::Terminate,
            BuiltinFn::RayQueryProceed => {
                let result = self.append(Expression::RayQueryProceedResult, span);
                answer = Some(result);
                RayQueryFunction::Proceed { result }
            }
            _ => return self.held(None, function),
        };
        Ok((Statement::RayQuery { query: args[0], fun }, answer))
    }

    fn subgroup(
        &mut self,
        call: &BuiltinCall,
        args: &[Expr],
        span: Span,
    ) -> Exported<(Statement, Option<Expr>)> {
        let function = call.function;
        let argument = self.held(args.first().copied(), function)?;
        if function == BuiltinFn::SubgroupBallot {
            let result = self.append(Expression::SubgroupBallotResult, span);
            let ballot = Statement::SubgroupBallot { result, predicate: Some(argument) };
            return Ok((ballot, Some(result)));
        }
        let ty = self.result_type(call)?;
        let result = self.append(Expression::SubgroupOperationResult { ty }, span);
        let statement = if let Some((op, collective_op)) = COLLECTIVES.to_naga(function) {
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result }
        } else if let Some(order) = BALLOT_SEARCHES.to_naga(function) {
            Statement::SubgroupBallotFindBit { order, argument, result }
        } else {
            Statement::SubgroupGather { mode: self.gather_mode(function, args)?, argument, result }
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
            _ => GatherMode::QuadSwap(self.held(QUAD_SWAPS.to_naga(function), function)?),
        })
    }

    fn atomic(
        &mut self,
        call: &BuiltinCall,
        args: &[Expr],
        span: Span,
    ) -> Exported<(Statement, Option<Expr>)> {
        let comparison = call.function == BuiltinFn::AtomicCompareExchangeWeak;
        let fun = match call.function {
            BuiltinFn::AtomicExchange => AtomicFunction::Exchange { compare: None },
            BuiltinFn::AtomicCompareExchangeWeak => {
                AtomicFunction::Exchange { compare: Some(args[1]) }
            }
            function => self.held(ATOMICS.to_naga(function), function)?,
        };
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
