//! Working out which input to set, so that one number of a run becomes another.
//!
//! A wish for a number is handed back from event to event. At each computation, one operand takes
//! it on: guesses for that operand are tried on the instruction itself, so no function needs an
//! inverse. The input at the end may have other effects too, which only the next run shows.

use smallvec::SmallVec;

use super::flow::{Computation, HALVED, Link, Obstacle};
use super::provenance::{Provenance, Spot, provenance, with_scalar};
use super::steering::{Dice, like};
use super::trial::Record;
use crate::arithmetic::{Datum, compute};
use crate::eval::knobs::Knob;
use crate::eval::seeds::unit;
use crate::ir::{BinaryOp, BuiltinFn, Literal, Op, Type};

/// How many scalars of an instruction are tried.
const MOST_RIVALS: usize = 6;

/// How many branches one wish may turn to, where the data leads to a constant.
const MOST_DETOURS: usize = 4;

/// The number that a scalar should be.
#[derive(Clone, Copy)]
pub struct Wish {
    spot: Spot,
    value: Literal,
}

pub struct Aim<'a> {
    pub record: &'a Record<'a>,
    pub dice: &'a mut Dice,
}

impl<'a> Aim<'a> {
    /// An input, and the number for it that should make a wish come true.
    pub fn grant(&mut self, mut wish: Wish) -> Option<(Knob, Literal)> {
        let mut detours = 0;
        loop {
            let earlier = match provenance(self.record, wish.spot) {
                Some(Provenance::Input(knob)) => return Some((knob, wish.value)),
                Some(Provenance::Copied(spot)) => Some(Wish { spot, ..wish }),
                Some(Provenance::Computed { event, lane }) => self.solve(event, lane, wish.value),
                Some(Provenance::Opaque { event }) => self.shake(event),
                None => None,
            };
            wish = match earlier {
                Some(earlier) => earlier,
                None if detours == MOST_DETOURS => return None,
                None => {
                    detours += 1;
                    self.other_way(self.branch_around(wish.spot.event)?)?
                }
            };
        }
    }

    /// The wish that a branch goes another way.
    pub fn other_way(&mut self, event: usize) -> Option<Wish> {
        let (module, inst) = (self.record.program.module, self.record.trace.events[event].inst);
        let was = self.args(event).first()?.lane(0);
        let value = match module.op(inst) {
            Op::If | Op::BreakIf => was.is_zero().into(),
            Op::Switch => {
                let cases = module.child_blocks(inst).flat_map(|it| module.case_selectors(it));
                let mut numbers: Vec<_> = cases.filter_map(|&it| module.as_literal(it)).collect();
                numbers.push(Literal::wrapping(was.scalar(), was.as_int()? + 1));
                self.dice.pick(&numbers)?
            }
            _ => return None,
        };
        Some(Wish { spot: Spot { event, operand: 0, scalar: 0 }, value })
    }

    /// The wish that an index is in range, for an event where one is not.
    pub fn in_range(&mut self, event: usize) -> Option<Wish> {
        let (operand, count) = self.record.trace.events[event].stray?;
        let operand = usize::from(operand);
        let index = self.dice.below(count.min(16) as usize);
        let value = Literal::wrapping(self.args(event)[operand].lane(0).scalar(), index as i128);
        Some(Wish { spot: Spot { event, operand, scalar: 0 }, value })
    }

    /// A wish that lets a change get better through an event.
    pub fn past(&mut self, obstacle: Obstacle) -> Option<Wish> {
        let event = obstacle.event as usize;
        self.other_way(event)
            .or_else(|| self.in_range(event))
            .or_else(|| self.finite(self.rivals(event, None)))
            .or_else(|| self.widen(obstacle))
    }

    fn op(&self, event: usize) -> Op {
        self.record.program.module.op(self.record.trace.events[event].inst)
    }

    fn args(&self, event: usize) -> &'a [Datum] {
        self.record.trace.arguments(event)
    }

    fn result_type(&self, event: usize) -> Option<Type> {
        let module = self.record.program.module;
        module.result(self.record.trace.events[event].inst).map(|it| module.ty(it))
    }

    /// The event of the `if` or the `switch` that led to an event.
    fn branch_around(&self, event: usize) -> Option<usize> {
        let (module, events) = (self.record.program.module, &self.record.trace.events);
        let own = events[event];
        let owner = module.owners(own.inst).find(|&it| module.op(it) != Op::Loop)?;
        events[..event].iter().rposition(|it| it.inst == owner && it.invocation == own.invocation)
    }

    /// The scalars that are no constants and that can decide a lane, each with its number.
    fn rivals(&self, event: usize, lane: Option<usize>) -> Vec<Wish> {
        let module = self.record.program.module;
        let operands = module.operands(self.record.trace.events[event].inst);
        let args = self.args(event);
        let is_lane_by_lane = |operand| {
            let ty = self.result_type(event);
            ty.and_then(|ty| Computation::new(self.op(event), args, ty, event))
                .is_some_and(|it| it.is_lane_by_lane(operand))
        };
        let mut rivals = Vec::new();
        for (operand, &value) in operands.iter().enumerate() {
            if module.is_constant(value) {
                continue;
            }
            let only = lane.filter(|_| is_lane_by_lane(operand));
            for (scalar, value) in args[operand].flatten().into_iter().enumerate() {
                if only.is_none_or(|only| only == scalar) {
                    rivals.push(Wish { spot: Spot { event, operand, scalar }, value });
                }
            }
        }
        rivals
    }

    /// The wish that one of these which is no finite number becomes one.
    fn finite(&mut self, mut rivals: Vec<Wish>) -> Option<Wish> {
        rivals.retain(|it| !it.value.as_number().is_finite());
        let Wish { spot, value } = self.dice.pick(&rivals)?;
        Some(Wish { spot, value: like(value, self.fraction())? })
    }

    /// The wish that some operand of an event is another number.
    fn shake(&mut self, event: usize) -> Option<Wish> {
        let rivals = self.rivals(event, None);
        let rival = self.dice.pick(&rivals)?;
        let guesses = self.guesses(rival);
        Some(Wish { value: self.dice.pick(&guesses)?, ..rival })
    }

    fn fraction(&mut self) -> f64 {
        0.1 + 0.8 * unit(self.dice.bits())
    }

    /// Numbers to try for a scalar: near each other operand, and larger, smaller and opposite ones.
    /// Floats are made equal only for `==` and `!=`, since rounding shows on the edge of a `<`.
    fn guesses(&mut self, Wish { spot, value: was }: Wish) -> Vec<Literal> {
        if let Some(truth) = was.as_bool() {
            return vec![(!truth).into()];
        }
        let (old, is_float) = (was.as_number(), was.scalar().is_float());
        let may_tie =
            !is_float || matches!(self.op(spot.event), Op::Binary(BinaryOp::Eq | BinaryOp::Ne));
        let mut numbers = vec![-old, old / 8.0, old * 4.0];
        numbers.push(if is_float { self.fraction() } else { (4.0 * self.fraction()).floor() });
        for (operand, arg) in self.args(spot.event).iter().enumerate() {
            if operand == spot.operand || !matches!(arg, Datum::Lanes(..)) {
                continue;
            }
            let other = arg.lane(spot.scalar).as_number();
            let margin = if is_float { self.fraction() * other.abs().max(1.0) } else { 1.0 };
            numbers.extend([other + margin, other - margin, other * self.fraction()]);
            if may_tie {
                numbers.push(other);
            }
        }
        self.dice.rotate(&mut numbers);
        numbers.into_iter().filter_map(|number| like(was, number)).collect()
    }

    fn args_with(&self, Wish { spot, value }: Wish) -> SmallVec<[Datum; 4]> {
        let mut args = SmallVec::<[Datum; 4]>::from(self.args(spot.event));
        args[spot.operand] = with_scalar(&args[spot.operand], spot.scalar, value);
        args
    }

    /// One lane of what an event would give, if a wish came true.
    fn outcome(&self, wish: Wish, lane: usize) -> Option<f64> {
        let event = wish.spot.event;
        let result = compute(self.op(event), &self.args_with(wish), self.result_type(event)?)?;
        Some(result.flatten().get(lane)?.as_number())
    }

    /// The guesses that follow from a goal: the goal itself, and where a straight line meets it.
    fn aimed_guesses(&self, rival: Wish, lane: usize, goal: Literal) -> Vec<Literal> {
        let (was, old, wanted) = (rival.value, rival.value.as_number(), goal.as_number());
        let is_float = was.scalar().is_float();
        if self.op(rival.spot.event) == Op::Bitcast {
            return vec![Literal::from_bits(was.scalar(), goal.to_bits())];
        }
        if goal.as_bool().is_some() {
            return Vec::new();
        }
        // The middle of the floats that are cut to an integer.
        let same = if is_float && goal.as_int().is_some() { wanted + 0.5 } else { wanted };
        let step = if is_float { 0.1 * old.abs() + 0.03 } else { 1.0 };
        let at = |number| self.outcome(Wish { value: like(was, number)?, ..rival }, lane);
        let on_line = at(old)
            .zip(at(old + step))
            .map(|(here, there)| old + (wanted - here) * step / (there - here));
        // Large numbers that cancel would make a harmless change of rounding show.
        let on_line = on_line.filter(|it| it.abs() <= old.abs().max(8.0 * wanted.abs().max(1.0)));
        on_line.into_iter().chain([same]).filter_map(|number| like(was, number)).collect()
    }

    /// Hands the wish for a lane of an event's result on to an operand.
    fn solve(&mut self, event: usize, lane: usize, goal: Literal) -> Option<Wish> {
        let mut rivals = self.rivals(event, Some(lane));
        self.dice.rotate(&mut rivals);
        let miss = |aim: &Self, wish| {
            let miss = aim.outcome(wish, lane).map(|it| (it - goal.as_number()).abs());
            miss.filter(|it| it.is_finite()).unwrap_or(f64::INFINITY)
        };
        let at_first = miss(self, *rivals.first()?);
        let mut best = (at_first, None);
        for &rival in rivals.iter().take(MOST_RIVALS) {
            let aimed = self.aimed_guesses(rival, lane, goal);
            for value in aimed.into_iter().chain(self.guesses(rival)) {
                let wish = Wish { value, ..rival };
                let miss = miss(self, wish);
                if miss < best.0 {
                    best = (miss, Some(wish));
                }
            }
            if best.0 < at_first / 8.0 {
                break;
            }
        }
        best.1.or_else(|| self.part_of_the_way(event, rivals, goal))
    }

    /// Where no one operand is enough, as in `false & false`, the wish for one of those at fault.
    fn part_of_the_way(
        &mut self,
        event: usize,
        mut rivals: Vec<Wish>,
        goal: Literal,
    ) -> Option<Wish> {
        let needs_all = matches!(
            self.op(event),
            Op::Binary(BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::Mul)
                | Op::Builtin(BuiltinFn::All | BuiltinFn::Any | BuiltinFn::Min | BuiltinFn::Max)
        );
        if !needs_all {
            return self.finite(rivals);
        }
        rivals.retain(|it| it.value != goal && it.value.scalar() == goal.scalar());
        Some(Wish { value: goal, ..self.dice.pick(&rivals)? })
    }

    /// The wish for an operand with which a computation passes a change on best.
    fn widen(&mut self, obstacle: Obstacle) -> Option<Wish> {
        let (event, lane) = (obstacle.event as usize, usize::from(obstacle.lane));
        let (op, ty) = (self.op(event), self.result_type(event)?);
        let link_with = |args: &[Datum]| {
            let links =
                Computation::new(op, args, ty, event)?.links(obstacle.operand.into(), |_| true);
            // No more is needed, and more would come of large numbers that cancel.
            Some(links[lane.min(3)].max(Link::Open(HALVED)))
        };
        let mut rivals = self.rivals(event, Some(lane));
        self.dice.rotate(&mut rivals);
        let mut best = (link_with(self.args(event))?, None);
        for &rival in rivals.iter().take(MOST_RIVALS) {
            for value in self.guesses(rival) {
                let wish = Wish { value, ..rival };
                if let Some(link) = link_with(&self.args_with(wish))
                    && link < best.0
                {
                    best = (link, Some(wish));
                }
            }
            if best.1.is_some() {
                break;
            }
        }
        // The link is good, so another way cancels this one. Any other factor ends that.
        best.1.or_else(|| {
            let factor =
                rivals.iter().find(|it| it.spot.operand != usize::from(obstacle.operand))?;
            Some(Wish { value: like(factor.value, self.fraction())?, ..*factor })
        })
    }
}
