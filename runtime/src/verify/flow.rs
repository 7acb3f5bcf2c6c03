//! How well a change in a number gets through an instruction, and through a chain of them.
//!
//! No table says that `x * 0.0` or a `clamp` at its limit hides its operand. The instruction is
//! computed again with the operand changed, so the answer is right for every function.

use smallvec::{SmallVec, smallvec};

use crate::arithmetic::{Datum, compute};
use crate::internals::Family;
use crate::ir::{Literal, Op, Scalar, Type};

/// How one instruction passes a change on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// A small change in the operand changes the result.
    Open,
    /// Only a large one does, as in a comparison.
    Narrow,
    Blocked,
}

/// The best way from a number to where it is wanted. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flow {
    pub blocked_links: u8,
    pub narrow_links: u8,
    /// The event of the first blocked link or, without one, of the first narrow link.
    pub obstacle: Option<u32>,
}

/// A flow for each scalar of a value, in order. A pointer or a resource has one.
pub type Flows = SmallVec<[Flow; 4]>;

impl Flow {
    pub const OPEN: Self = Self { blocked_links: 0, narrow_links: 0, obstacle: None };
    /// There is no way at all.
    pub const NONE: Self = Self { blocked_links: u8::MAX, narrow_links: u8::MAX, obstacle: None };

    pub fn gets_through(self) -> bool {
        self.blocked_links == 0
    }

    pub fn best_of(flows: &[Self]) -> Self {
        flows.iter().copied().min().unwrap_or(Self::NONE)
    }

    /// The way that starts with one more link, which is at this event.
    pub fn behind(self, link: Link, event: usize) -> Self {
        let (obstacle, one_more) =
            (Some(event as u32), |count: u8| count.saturating_add(1).min(u8::MAX - 1));
        match link {
            _ if self == Self::NONE => self,
            Link::Open => self,
            Link::Narrow if self.gets_through() => {
                Self { narrow_links: one_more(self.narrow_links), obstacle, ..self }
            }
            Link::Narrow => Self { narrow_links: one_more(self.narrow_links), ..self },
            Link::Blocked => Self { blocked_links: one_more(self.blocked_links), obstacle, ..self },
        }
    }
}

/// How many flows a value has.
pub fn width(datum: &Datum) -> usize {
    match datum {
        Datum::Lanes(..) => datum.len(),
        Datum::Parts(parts) => parts.iter().map(width).sum(),
        Datum::Place(_) => 1,
    }
}

/// A pure instruction, as it ran once.
pub struct Computation<'a> {
    op: Op,
    args: &'a [Datum],
    ty: Type,
    result: Datum,
    event: usize,
}

/// A bit for each lane of a result. A larger value has all or none.
type LaneSet = u8;

impl<'a> Computation<'a> {
    pub fn new(op: Op, args: &'a [Datum], ty: Type, event: usize) -> Option<Self> {
        Some(Self { op, args, ty, result: compute(op, args, ty)?, event })
    }

    /// The flows of an operand, from those of the result.
    pub fn flows_of(&self, operand: usize, wanted: &[Flow]) -> Flows {
        let lane_bit = |index: usize| 1 << index.min(3);
        let open = self.changed_by(operand, |it| Some(nudged(it)));
        let mut narrow = 0;
        if (0..wanted.len()).any(|index| wanted[index] != Flow::NONE && open & lane_bit(index) == 0)
        {
            let neighbour = self.args[usize::from(operand == 0).min(self.args.len() - 1)].lane(0);
            narrow = self.changed_by(operand, |it| Some(Literal::zero(it.scalar())))
                | self.changed_by(operand, |it| Some(moved(it, 1)))
                | self.changed_by(operand, |it| Some(moved(it, -1)))
                | self.changed_by(operand, |it| {
                    (it.scalar() == neighbour.scalar()).then_some(neighbour)
                });
        }
        let link = |index| match (open & lane_bit(index), narrow & lane_bit(index)) {
            (0, 0) => Link::Blocked,
            (0, _) => Link::Narrow,
            _ => Link::Open,
        };
        let by_lane: Flows = wanted
            .iter()
            .enumerate()
            .map(|(index, it)| it.behind(link(index), self.event))
            .collect();
        if self.is_lane_by_lane(operand) {
            by_lane
        } else {
            smallvec![Flow::best_of(&by_lane); width(&self.args[operand])]
        }
    }

    fn is_lane_by_lane(&self, operand: usize) -> bool {
        !matches!(self.op, Op::Builtin(function) if function.family() == Family::Geometry)
            && self.args.iter().chain([&self.result]).all(|it| matches!(it, Datum::Lanes(..)))
            && self.args[operand].len() == self.result.len()
    }

    fn changed_by(
        &self,
        operand: usize,
        change: impl Fn(Literal) -> Option<Literal> + Copy,
    ) -> LaneSet {
        let Some(changed) = self.args[operand].map(change) else { return 0 };
        let mut args = SmallVec::<[Datum; 4]>::from(self.args);
        args[operand] = changed;
        compute(self.op, &args, self.ty).map_or(0, |result| differing(&self.result, &result))
    }
}

fn differing(old: &Datum, new: &Datum) -> LaneSet {
    if old.parts().iter().zip(new.parts()).any(|(old, new)| differing(old, new) != 0) {
        return LaneSet::MAX;
    }
    let differs = |old: Literal, new: Literal| match old.as_float().zip(new.as_float()) {
        // What is no number stays so, and hides all that is added to it.
        Some((x, y)) => x.is_finite() && (!y.is_finite() || (x - y).abs() > 1e-3 * x.abs()),
        None => old != new,
    };
    let lanes = old.lanes().zip(new.lanes()).enumerate();
    lanes.map(|(index, (old, new))| LaneSet::from(differs(old, new)) << index).sum()
}

fn nudged(number: Literal) -> Literal {
    let scalar = number.scalar();
    match (number.as_float(), number.as_int()) {
        (Some(float), _) => Literal::rounded(scalar, 1.13 * float + 0.037),
        (_, Some(int)) => Literal::wrapping(scalar, int + 1),
        _ => number.is_zero().into(),
    }
}

/// A number far above or far below this one.
fn moved(number: Literal, direction: i8) -> Literal {
    let scalar = number.scalar();
    match (number.as_float(), number.as_int()) {
        (Some(float), _) => {
            Literal::rounded(scalar, f64::from(direction) * (16.0 * float.abs() + 1000.5))
        }
        (_, Some(int)) if direction < 0 => Literal::wrapping(scalar, !int),
        (_, Some(int)) => Literal::wrapping(scalar, int + 0x1555_5555),
        _ => Literal::zero(Scalar::Bool),
    }
}
