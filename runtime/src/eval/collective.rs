//! What invocations do together: barriers, subgroup operations and derivatives.

use std::ops::Range;

use super::Trap;
use super::dispatch::Machine;
use super::invocation::{Arguments, Invocation};
use super::memory::combine;
use super::program::Company;
use crate::arithmetic::{Datum, binary, compute, convert};
use crate::internals::{Combiner, Family, Participants};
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
            Fwidth | FwidthCoarse | FwidthFine => binary(BinaryOp::Add, &size(1)?, &size(2)?),
            _ => None,
        }
    }

    /// An input at an offset from the centre of a lane's pixel.
    fn interpolated(&self, lane: usize) -> Option<Datum> {
        let (mut value, offset) = (self.argument(lane, 0)?.clone(), self.argument(lane, 1)?);
        for (axis, distance) in [1, 2].into_iter().zip(offset.lanes()) {
            let distance = convert(distance, value.lane(0).scalar()).into();
            let change = binary(BinaryOp::Mul, &self.slope(lane, 0, axis, false)?, &distance)?;
            value = binary(BinaryOp::Add, &value, &change)?;
        }
        Some(value)
    }

    /// The first argument of those of these lanes that take part, combined.
    fn total(&self, combiner: Combiner, lanes: Range<usize>) -> Option<Datum> {
        let mut values = lanes.filter_map(|lane| self.argument(lane, 0));
        let first = values.next()?.clone();
        values.try_fold(first, |total, value| combine(combiner, &total, value))
    }

    /// Reading a lane that takes no part gives one's own value.
    fn subgroup(&self, function: BuiltinFn, lane: usize, size: u32) -> Option<Datum> {
        let (all, first) = (0..self.0.len(), self.0.iter().position(Option::is_some)?);
        if function == SubgroupElect {
            return Some(Literal::from(lane == first).into());
        }
        let own = self.argument(lane, 0)?;
        let by = self.argument(lane, 1).map_or(0, |it| it.int() as u32 as usize);
        if let Some((combiner, participants)) = function.reduction() {
            let lanes = match participants {
                Participants::All => all,
                Participants::Inclusive => 0..lane + 1,
                Participants::Exclusive if lane == first => {
                    return own.map(|it| identity(combiner, it.scalar()));
                }
                Participants::Exclusive => 0..lane,
                Participants::Cluster => lane / by * by..(lane / by * by + by).min(all.end),
            };
            return self.total(combiner, lanes);
        }
        let from = |other: usize| Some(self.argument(other, 0).unwrap_or(own).clone());
        let mask =
            || own.lanes().rev().fold(0_u128, |mask, word| mask << 32 | u128::from(word.to_bits()));
        let position = |bit: Option<u32>| Some(Literal::from(bit.unwrap_or(u32::MAX)).into());
        let count_below =
            |end: u32| Some(Literal::from((mask() & bits_below(end)).count_ones()).into());
        match function {
            SubgroupAll => self.total(Combiner::And, all),
            SubgroupAny => self.total(Combiner::Or, all),
            SubgroupAllEqual => {
                let mut is_equal = true;
                for other in all.filter_map(|other| self.argument(other, 0)) {
                    is_equal &= binary(BinaryOp::Eq, own, other)?.lanes().all(|it| !it.is_zero());
                }
                Some(Literal::from(is_equal).into())
            }
            SubgroupBallot => {
                let votes = |other: usize| self.argument(other, 0).map_or(0, Datum::int) << other;
                let mask = all.fold(0, |mask, other| mask | votes(other));
                Some(Datum::of(
                    (0..4).map(|word| Literal::wrapping(Scalar::U32, mask >> (32 * word))),
                ))
            }
            SubgroupBallotFindLsb => position((mask() != 0).then(|| mask().trailing_zeros())),
            SubgroupBallotFindMsb => position(mask().checked_ilog2()),
            SubgroupBallotBitCount => count_below(size),
            SubgroupBallotInclusiveBitCount => count_below(lane as u32 + 1),
            SubgroupBallotExclusiveBitCount => count_below(lane as u32),
            SubgroupInverseBallot => Some(Literal::from(mask() >> lane & 1 == 1).into()),
            SubgroupBroadcastFirst => from(first),
            SubgroupBroadcast | SubgroupShuffle => from(by),
            SubgroupShuffleUp => from(lane.wrapping_sub(by)),
            SubgroupShuffleDown => from(lane.saturating_add(by)),
            SubgroupShuffleXor => from(lane ^ by),
            QuadSwapX => from(lane ^ 1),
            QuadSwapY => from(lane ^ 2),
            QuadSwapDiagonal => from(lane ^ 3),
            QuadBroadcast => from(lane & !3 | by & 3),
            _ => None,
        }
    }
}

/// The ballot of the lanes before `end`.
pub fn bits_below(end: u32) -> u128 {
    u128::MAX.checked_shl(end).map_or(u128::MAX, |above| !above)
}

/// What combining no values gives.
fn identity(combiner: Combiner, scalar: Scalar) -> Option<Literal> {
    let magnitude_bits = 8 * scalar.size() - u32::from(scalar.is_signed());
    match combiner {
        Combiner::Add | Combiner::Or | Combiner::Xor => Some(Literal::zero(scalar)),
        Combiner::Mul => Literal::int(scalar, 1),
        Combiner::And if scalar == Scalar::Bool => Some(true.into()),
        Combiner::And => Some(Literal::wrapping(scalar, -1)),
        Combiner::Min if scalar.is_float() => Literal::float(scalar, f64::INFINITY),
        Combiner::Max if scalar.is_float() => Literal::float(scalar, f64::NEG_INFINITY),
        Combiner::Min => Literal::int(scalar, (1 << magnitude_bits) - 1),
        Combiner::Max => Some(Literal::wrapping(scalar, 1 << magnitude_bits)),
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
        match function.family() {
            Family::Barrier => Some(Datum::default()),
            Family::TextureSample | Family::TextureQuery => {
                // The coordinates follow the texture and the sampler.
                let slopes = [lanes.slope(lane, 2, 1, false)?, lanes.slope(lane, 2, 2, false)?];
                self.texture(own, inst, lanes.0[lane].as_ref()?, Some(slopes))
            }
            Family::Derivative => lanes.derivative(function, lane),
            Family::Interpolation => lanes.interpolated(lane),
            Family::Subgroup => lanes.subgroup(function, lane, self.inputs.subgroup_size),
            _ => None,
        }
    }
}
