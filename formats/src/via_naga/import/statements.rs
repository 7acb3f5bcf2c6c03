//! Statements that do not steer control.

use naga::{
    AtomicFunction, Barrier, Expression, GatherMode, Handle, RayQueryFunction, Span, Statement,
};
use shaderpass_runtime::ir::*;

use super::{Imported, Importer};
use crate::via_naga::tables::*;

type Expr = Handle<Expression>;

impl Importer<'_> {
    fn run(
        &mut self,
        op: Op,
        operands: &[Option<Expr>],
        result: Option<Expr>,
        span: Span,
    ) -> Imported<()> {
        let operands = self.values(operands.iter().copied())?;
        let inst = self.builder(span).emit(op, &operands, None);
        if let Some((expression, value)) = result.zip(self.module.result(inst)) {
            self.define(expression, value);
        }
        Ok(())
    }

    pub(super) fn simple_statement(&mut self, statement: &Statement, span: Span) -> Imported<()> {
        use {BuiltinFn as F, Statement as S};
        let (function, args, result): (_, &[_], _) = match *statement {
            // A load happens at its `Emit`, so expressions are built here and not when first used.
            S::Emit(ref range) => {
                return range.clone().try_for_each(|expression| {
                    match self.is_deferred(expression) {
                        true => Ok(()),
                        false => self.value(expression).map(drop),
                    }
                });
            }
            S::Store { pointer, value } => {
                let operands = self.values([pointer, value])?;
                let op = if self.is_atomic(operands[0]) {
                    Op::Builtin(F::AtomicStore)
                } else {
                    Op::Store
                };
                self.builder(span).emit(op, &operands, None);
                return Ok(());
            }
            S::Call { function, ref arguments, result } => {
                let callee = self.known(self.functions[function.index()], function, span)?;
                return self.run(
                    Op::Call(callee),
                    &arguments.iter().copied().map(Some).collect::<Vec<_>>(),
                    result,
                    span,
                );
            }
            S::ControlBarrier(flags) if flags.is_empty() => (F::WorkgroupBarrier, &[], None),
            S::ControlBarrier(flags) => return self.barriers(&BARRIERS, flags, span),
            S::MemoryBarrier(flags) => return self.barriers(&FENCES, flags, span),
            S::ImageStore { image, coordinate, array_index, value } => {
                (F::TextureStore, &[Some(image), Some(coordinate), array_index, Some(value)], None)
            }
            S::ImageAtomic { image, coordinate, array_index, fun, value } => (
                self.known(TEXTURE_ATOMICS.to_ours(fun), fun, span)?,
                &[Some(image), Some(coordinate), array_index, Some(value)],
                None,
            ),
            S::Atomic { pointer, fun, value, result } => match fun {
                AtomicFunction::Exchange { compare: None } => {
                    (F::AtomicExchange, &[Some(pointer), Some(value)], result)
                }
                AtomicFunction::Exchange { compare } => {
                    (F::AtomicCompareExchangeWeak, &[Some(pointer), compare, Some(value)], result)
                }
                _ => (
                    self.known(ATOMICS.to_ours(fun), fun, span)?,
                    &[Some(pointer), Some(value)],
                    result,
                ),
            },
            S::WorkGroupUniformLoad { pointer, result } => {
                (F::WorkgroupUniformLoad, &[Some(pointer)], Some(result))
            }
            S::RayQuery { query, ref fun } => return self.ray_query(query, fun, span),
            S::SubgroupBallot { result, predicate: None } => {
                let ballot = self.builder(span).subgroup_ballot(true);
                self.define(result, ballot);
                return Ok(());
            }
            S::SubgroupBallot { result, predicate } => {
                (F::SubgroupBallot, &[predicate], Some(result))
            }
            S::SubgroupBallotFindBit { order, argument, result } => (
                self.known(BALLOT_SEARCHES.to_ours(order), order, span)?,
                &[Some(argument)],
                Some(result),
            ),
            S::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let kind = (op, collective_op);
                (
                    self.known(COLLECTIVES.to_ours(kind), kind, span)?,
                    &[Some(argument)],
                    Some(result),
                )
            }
            S::SubgroupGather { mode, argument, result } => {
                let (function, lane) = self.gather(mode, span)?;
                (function, &[Some(argument), lane], Some(result))
            }
            S::CooperativeStore { .. } => return self.unsupported("cooperative matrices", span),
            S::DebugPrintf { .. } => return self.unsupported("`debugPrintf`", span),
            _ => return self.unsupported("ray-tracing pipelines", span),
        };
        self.run(Op::Builtin(function), args, result, span)
    }

    fn gather(&self, mode: GatherMode, span: Span) -> Imported<(BuiltinFn, Option<Expr>)> {
        Ok(match mode {
            GatherMode::BroadcastFirst => (BuiltinFn::SubgroupBroadcastFirst, None),
            GatherMode::Broadcast(lane) => (BuiltinFn::SubgroupBroadcast, Some(lane)),
            GatherMode::Shuffle(lane) => (BuiltinFn::SubgroupShuffle, Some(lane)),
            GatherMode::ShuffleDown(lane) => (BuiltinFn::SubgroupShuffleDown, Some(lane)),
            GatherMode::ShuffleUp(lane) => (BuiltinFn::SubgroupShuffleUp, Some(lane)),
            GatherMode::ShuffleXor(lane) => (BuiltinFn::SubgroupShuffleXor, Some(lane)),
            GatherMode::QuadBroadcast(lane) => (BuiltinFn::QuadBroadcast, Some(lane)),
            GatherMode::QuadSwap(direction) => {
                (self.known(QUAD_SWAPS.to_ours(direction), direction, span)?, None)
            }
        })
    }

    fn barriers(
        &mut self,
        table: &Pairs<Barrier, BuiltinFn>,
        mut flags: Barrier,
        span: Span,
    ) -> Imported<()> {
        // GLSL's `barrier()` has every flag. In WGSL some would demand features that the shader
        // never asked for, and here they add nothing.
        if flags.contains(Barrier::WORK_GROUP) {
            flags.remove(Barrier::SUB_GROUP);
            let is_storage_texture = |ty: &naga::Type| {
                matches!(
                    ty.inner,
                    naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }
                )
            };
            if flags.contains(Barrier::TEXTURE)
                && !self.naga.types.iter().any(|(_, ty)| is_storage_texture(ty))
            {
                flags.remove(Barrier::TEXTURE);
            }
        }
        let mut wanted = table.pairs().filter(|&(flag, _)| flags.contains(flag));
        wanted.try_for_each(|(_, function)| self.run(Op::Builtin(function), &[], None, span))
    }

    fn ray_query(&mut self, query: Expr, fun: &RayQueryFunction, span: Span) -> Imported<()> {
        use {BuiltinFn as F, RayQueryFunction as R};
        let (function, [first, second], result) = match *fun {
            R::Initialize { acceleration_structure, descriptor } => {
                (F::RayQueryInitialize, [acceleration_structure, descriptor].map(Some), None)
            }
            R::Proceed { result } => (F::RayQueryProceed, [None; 2], Some(result)),
            R::GenerateIntersection { hit_t } => {
                (F::RayQueryGenerateIntersection, [Some(hit_t), None], None)
            }
            R::ConfirmIntersection => (F::RayQueryConfirmIntersection, [None; 2], None),
            R::Terminate => (F::RayQueryTerminate, [None; 2], None),
            // This is where the author declared the variable, inside a loop.
            R::Begin => {
                let var = self.value(query)?;
                self.hoisted.retain(|&other| other != var);
                let def = self.known(self.module.def(var), fun, span)?;
                self.module.move_to(def, Position::End(self.scope.block));
                return Ok(());
            }
        };
        self.run(Op::Builtin(function), &[Some(query), first, second], result, span)
    }
}
