//! What invocations do together: barriers, subgroup operations and derivatives.

use super::Trap;
use super::dispatch::Machine;
use super::invocation::{Arguments, Invocation};
use super::memory::combine;
use super::program::Company;
use crate::arithmetic::{Datum, binary, compute};
use crate::ir::BuiltinFn::{self, *};
use crate::ir::{BinaryOp, Inst, Literal, Op, Scalar, Type};

/// The arguments of each lane that takes part.
struct Lanes(Vec<Option<Arguments>>);

impl Lanes {
    fn argument(&self, lane: usize, index: usize) -> Option<&Datum> {
        self.0.get(lane)?.as_ref()?.get(index)
    }

    /// The change of an argument along x (1) or y (2), in a lane's own row or column if `is_fine`.
    fn slope(&self, lane: usize, index: usize, axis: usize, is_fine: bool) -> Option<Datum> {
        let first = lane & if is_fine { !axis } else { !3 };
        let own = self.argument(lane, index)?;
        let (low, high) = self
            .argument(first, index)
            .zip(self.argument(first | axis, index))
            .unwrap_or((own, own));
        binary(BinaryOp::Sub, high, low)
    }

    fn derivative(&self, function: BuiltinFn, lane: usize) -> Option<Datum> {
        let slope =
            |axis| self.slope(lane, 0, axis, matches!(function, DpdxFine | DpdyFine | FwidthFine));
        let size = |axis| compute(Op::Builtin(Abs), &[slope(axis)?], Type::INVALID);
        match function {
            Dpdx | DpdxCoarse | DpdxFine => slope(1),
            Dpdy | DpdyCoarse | DpdyFine => slope(2),
            _ => binary(BinaryOp::Add, &size(1)?, &size(2)?),
        }
    }

    /// Reading a lane that takes no part gives one's own value.
    fn subgroup(&self, function: BuiltinFn, lane: usize) -> Option<Datum> {
        let own = self.argument(lane, 0)?;
        let by = self.argument(lane, 1).map_or(0, |it| it.int() as u32 as usize);
        let from = |other: usize| Some(self.argument(other, 0).unwrap_or(own).clone());
        let total = |end: usize| {
            let values = (0..end).filter_map(|other| self.argument(other, 0).cloned().map(Some));
            values.reduce(|total, value| combine(function, &total?, &value?))?
        };
        let mask =
            || own.lanes().rev().fold(0_u128, |mask, word| mask << 32 | u128::from(word.to_bits()));
        let position = |bit: Option<u32>| Some(Literal::from(bit.unwrap_or(u32::MAX)).into());
        match function {
            SubgroupInclusiveAdd | SubgroupInclusiveMul => total(lane + 1),
            SubgroupExclusiveAdd | SubgroupExclusiveMul => total(lane).or_else(|| {
                own.map(|it| Literal::int(it.scalar(), (function == SubgroupExclusiveMul).into()))
            }),
            SubgroupBallot => {
                let votes = |other: usize| self.argument(other, 0).map_or(0, Datum::int) << other;
                let mask = (0..self.0.len()).fold(0, |mask, other| mask | votes(other));
                Some(Datum::of(
                    (0..4).map(|word| Literal::wrapping(Scalar::U32, mask >> (32 * word))),
                ))
            }
            SubgroupBallotFindLsb => position((mask() != 0).then(|| mask().trailing_zeros())),
            SubgroupBallotFindMsb => position(mask().checked_ilog2()),
            SubgroupBroadcastFirst => from(self.0.iter().position(Option::is_some)?),
            SubgroupBroadcast | SubgroupShuffle => from(by),
            SubgroupShuffleUp => from(lane.wrapping_sub(by)),
            SubgroupShuffleDown => from(lane.saturating_add(by)),
            SubgroupShuffleXor => from(lane ^ by),
            QuadSwapX => from(lane ^ 1),
            QuadSwapY => from(lane ^ 2),
            QuadSwapDiagonal => from(lane ^ 3),
            QuadBroadcast => from(lane & !3 | by & 3),
            _ => total(self.0.len()),
        }
    }
}

impl Machine<'_, '_> {
    /// Runs a workgroup or a quad to its end.
    pub(super) fn run_team(&mut self, team: &mut [Invocation]) -> Result<(), Trap> {
        loop {
            for index in self.in_order(team.len()) {
                if team[index].waits_for.is_none() {
                    self.advance(&mut team[index])?;
                }
            }
            self.spend(team.len() as u64 / 8)?;
            let mut has_met = false;
            for subgroup in team.chunks_mut(self.inputs.subgroup_size as usize) {
                has_met |= self.meet(subgroup)?;
            }
            if has_met {
                continue;
            }
            if team.iter().all(|it| it.at.is_none()) {
                return Ok(());
            }
            // All that are left are at a barrier, or at a load between two.
            for own in team.iter_mut() {
                let Some(inst) = own.at else { continue };
                let pointer = self.arguments(own, inst).first().map(Datum::place);
                let ty = self.program.module.operands(inst).first().map(|&it| self.pointee(it));
                let loaded = pointer.zip(ty).map(|(place, ty)| self.load(own, place, ty));
                self.resume(own, loaded.unwrap_or_default());
            }
        }
    }

    /// How far an invocation has come. Those that are equal here have converged.
    fn progress<'i>(&'i self, own: &'i Invocation) -> impl Iterator<Item = (u32, u32)> + 'i {
        let trail = own.trail.iter().copied().chain(own.at.map(|inst| (inst, 0)));
        trail.map(|(inst, iteration)| (self.program.order[inst], iteration))
    }

    /// Runs the earliest instruction that neighbours wait at, if there is one.
    fn meet(&mut self, subgroup: &mut [Invocation]) -> Result<bool, Trap> {
        let waiting = subgroup.iter().filter(|it| it.waits_for == Some(Company::Neighbours));
        let Some((first, inst)) = waiting
            .min_by(|a, b| self.progress(a).cmp(self.progress(b)))
            .and_then(|it| Some((it, it.at?)))
        else {
            return Ok(false);
        };
        let takes_part = |it: &Invocation| (it.at, &it.trail) == (first.at, &first.trail);
        let lanes = Lanes(
            subgroup.iter().map(|it| takes_part(it).then(|| self.arguments(it, inst))).collect(),
        );
        for (lane, own) in
            subgroup.iter_mut().enumerate().filter(|(lane, _)| lanes.0[*lane].is_some())
        {
            let datum = self.together(own, inst, &lanes, lane).ok_or(Trap::Unsupported(inst))?;
            self.resume(own, datum);
        }
        Ok(true)
    }

    fn together(
        &mut self,
        own: &Invocation,
        inst: Inst,
        lanes: &Lanes,
        lane: usize,
    ) -> Option<Datum> {
        let Op::Builtin(function) = self.program.module.op(inst) else { return None };
        match function {
            SubgroupBarrier => Some(Datum::default()),
            TextureSample | TextureSampleBias | TextureSampleCompare => {
                // The coordinates follow the texture and the sampler.
                let slopes = [lanes.slope(lane, 2, 1, false)?, lanes.slope(lane, 2, 2, false)?];
                self.texture(own, inst, lanes.0[lane].as_ref()?, Some(slopes))
            }
            _ if (Dpdx..=FwidthFine).contains(&function) => lanes.derivative(function, lane),
            _ => lanes.subgroup(function, lane),
        }
    }
}
