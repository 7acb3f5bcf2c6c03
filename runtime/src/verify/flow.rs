//! How well a change in a number gets through an instruction, and through a chain of them.
//!
//! No table says that `x * 0.0` or a `clamp` at its limit hides its operand. The instruction is
//! computed again with the operand changed, so the answer is right for every function.

use smallvec::{SmallVec, smallvec};

use crate::arithmetic::{Datum, compute};
use crate::eval::seeds::{hash, unit};
use crate::internals::Family;
use crate::ir::BuiltinFn::{Fma, Mix};
use crate::ir::{BinaryOp, Literal, Op, Scalar, Type};

/// By how much a change shrinks, as a share of the number that carries it. [`HALVED`] is its unit.
pub type Loss = i16;

/// The loss of a change that becomes half as large.
pub const HALVED: Loss = 4;

/// How one instruction passes a change on. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// A small change in the operand changes the result.
    Open(Loss),
    /// Only a large one does, as in a comparison.
    Narrow,
    Blocked,
}

/// Where a link is: its event, and in a computation the operand and the lane of the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Obstacle {
    pub event: u32,
    pub operand: u8,
    pub lane: u8,
}

impl Obstacle {
    pub fn at(event: usize) -> Self {
        Self { event: event as u32, operand: 0, lane: 0 }
    }
}

/// The best way from a number to where it is wanted. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flow {
    pub blocked_links: u8,
    pub narrow_links: u8,
    pub loss: Loss,
    /// The first of its worst links, unless all are good.
    pub worst: Option<(Link, Obstacle)>,
    slope: Slope,
}

/// The bits of the `f32` by which a change is multiplied on its way, or 0 if that is not known. It
/// serves to find two ways that cancel, as those of `x` in `x + t * (1.0 - x)` do where `t` is 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slope {
    bits: u32,
    /// The first product on the way.
    product: Option<Obstacle>,
}

impl Slope {
    const UNKNOWN: Self = Self { bits: 0, product: None };

    fn get(self) -> f32 {
        f32::from_bits(self.bits)
    }
}

/// A flow for each scalar of a value, in order. A pointer or a resource has one.
pub type Flows = SmallVec<[Flow; 4]>;

impl Flow {
    pub const OPEN: Self =
        Self { blocked_links: 0, narrow_links: 0, loss: 0, worst: None, slope: Slope::UNKNOWN };
    /// There is no way at all.
    pub const NONE: Self = Self { blocked_links: u8::MAX, narrow_links: u8::MAX, ..Self::OPEN };

    pub fn gets_through(self) -> bool {
        self.blocked_links == 0
    }

    pub fn best_of(flows: &[Self]) -> Self {
        flows.iter().copied().min().unwrap_or(Self::NONE)
    }

    /// The same way, for an operand of which a result is no simple multiple.
    pub fn without_slope(self) -> Self {
        Self { slope: Slope::UNKNOWN, ..self }
    }

    /// The flow of a number that has both ways.
    pub fn joined(self, other: Self) -> Self {
        let mut best = self.min(other);
        let (first, second) = (self.slope.get(), other.slope.get());
        if first == 0.0 || second == 0.0 || self.blocked_links != other.blocked_links {
            return best;
        }
        best.slope.bits = (first + second).to_bits();
        match self.slope.product.into_iter().chain(other.slope.product).min() {
            Some(product) if (first + second).abs() < 1e-3 * first.abs() => {
                best.without_slope().behind(Link::Blocked, product)
            }
            _ => best,
        }
    }

    /// The way that starts with one more link.
    pub fn behind(mut self, link: Link, at: Obstacle) -> Self {
        if self == Self::NONE {
            return self;
        }
        let one_more = |count: u8| count.saturating_add(1).min(u8::MAX - 1);
        match link {
            Link::Open(loss) => self.loss = self.loss.saturating_add(loss).max(-2 * HALVED),
            Link::Narrow => self.narrow_links = one_more(self.narrow_links),
            Link::Blocked => self.blocked_links = one_more(self.blocked_links),
        }
        if link >= self.worst.map_or(Link::Open(2 * HALVED), |(worst, _)| worst) {
            self.worst = Some((link, at));
        }
        self
    }
}

/// The loss where a change becomes this share of what it was.
pub fn loss_of(share: f64) -> Loss {
    (-share.log2() * f64::from(HALVED)).clamp(-200.0, 200.0).round() as Loss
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

/// For each lane of a value, its change as a share of what it was. A larger value has the same in all.
type Shares = [f64; 4];

/// A result that changes by less than this share has not changed.
const SMALLEST_SHARE: f64 = 1e-5;

impl<'a> Computation<'a> {
    pub fn new(op: Op, args: &'a [Datum], ty: Type, event: usize) -> Option<Self> {
        Some(Self { op, args, ty, result: compute(op, args, ty)?, event })
    }

    /// The link from an operand to each lane of the result. One that is not wanted may be wrong.
    pub fn links(&self, operand: usize, is_wanted: impl Fn(usize) -> bool) -> [Link; 4] {
        let mut links = [Link::Blocked; 4];
        let [cause, effect] = self.changed_by(operand, |it| Some(nudged(it)));
        let largest = cause.into_iter().fold(0.0, f64::max);
        for lane in (0..4).filter(|&lane| effect[lane] > SMALLEST_SHARE) {
            let cause = if self.is_lane_by_lane(operand) { cause[lane] } else { largest };
            links[lane] = Link::Open(loss_of(effect[lane] / cause));
        }
        if !(0..4).any(|lane| links[lane] == Link::Blocked && is_wanted(lane)) {
            return links;
        }
        let neighbour = self.args[usize::from(operand == 0).min(self.args.len() - 1)].lane(0);
        for [_, effect] in [
            self.changed_by(operand, |it| Some(Literal::zero(it.scalar()))),
            self.changed_by(operand, |it| Some(moved(it, 1))),
            self.changed_by(operand, |it| Some(moved(it, -1))),
            self.changed_by(operand, |it| (it.scalar() == neighbour.scalar()).then_some(neighbour)),
        ] {
            for lane in (0..4).filter(|&lane| effect[lane] > 100.0 * SMALLEST_SHARE) {
                links[lane] = links[lane].min(Link::Narrow);
            }
        }
        links
    }

    /// The flows of an operand, from those of the result.
    pub fn flows_of(&self, operand: usize, wanted: &[Flow]) -> Flows {
        let is_wanted = |lane: usize| wanted.get(lane).is_some_and(|&it| it != Flow::NONE);
        let links = self.links(operand, |lane| wanted.len() > 4 || is_wanted(lane));
        let is_linear = matches!(self.op, Op::Binary(_) | Op::Unary(_) | Op::Builtin(Fma | Mix));
        let mut nudged = None;
        if is_linear && self.is_lane_by_lane(operand) {
            nudged =
                self.result_with(operand, |it| Some(self::nudged(it))).map(|(_, result)| result);
        }
        let mut by_lane = Flows::new();
        for (index, flow) in wanted.iter().enumerate() {
            let lane = index.min(3);
            let at =
                Obstacle { operand: operand as u8, lane: lane as u8, ..Obstacle::at(self.event) };
            let mut flow = flow.behind(links[lane], at);
            if flow != Flow::NONE {
                flow.slope = self.slope_behind(flow.slope, at, nudged.as_ref());
            }
            by_lane.push(flow);
        }
        if self.is_lane_by_lane(operand) {
            by_lane
        } else {
            smallvec![Flow::best_of(&by_lane); width(&self.args[operand])]
        }
    }

    /// The slope from a lane of an operand. `after` is the result once that operand is nudged.
    fn slope_behind(&self, later: Slope, at: Obstacle, after: Option<&Datum>) -> Slope {
        let lane = usize::from(at.lane);
        let operand = self.args[usize::from(at.operand)].lane(lane);
        let Some((after, before)) =
            after.and_then(|it| it.lane(lane).as_float()).zip(self.result.lane(lane).as_float())
        else {
            return Slope::UNKNOWN;
        };
        let own = (after - before) / (nudged(operand).as_number() - operand.as_number());
        // Ways to different places must not cancel, so each starts with a slope of its own.
        let start = 1.0 + unit(hash((at.event, at.lane))) as f32;
        let slope = own as f32 * if later.bits == 0 { start } else { later.get() };
        let is_product = matches!(self.op, Op::Binary(BinaryOp::Mul) | Op::Builtin(_));
        Slope { bits: slope.to_bits(), product: if is_product { Some(at) } else { later.product } }
    }

    /// An operand once it is changed, and the result then.
    fn result_with(
        &self,
        operand: usize,
        change: impl Fn(Literal) -> Option<Literal> + Copy,
    ) -> Option<(Datum, Datum)> {
        let mut args = SmallVec::<[Datum; 4]>::from(self.args);
        args[operand] = self.args[operand].map(change)?;
        let result = compute(self.op, &args, self.ty)?;
        Some((args.swap_remove(operand), result))
    }

    pub fn is_lane_by_lane(&self, operand: usize) -> bool {
        !matches!(self.op, Op::Builtin(function) if function.family() == Family::Geometry)
            && self.args.iter().chain([&self.result]).all(|it| matches!(it, Datum::Lanes(..)))
            && self.args[operand].len() == self.result.len()
    }

    /// How much the operand changes, and how much the result then does.
    fn changed_by(
        &self,
        operand: usize,
        change: impl Fn(Literal) -> Option<Literal> + Copy,
    ) -> [Shares; 2] {
        self.result_with(operand, change).map_or([[0.0; 4]; 2], |(changed, result)| {
            [shares(&self.args[operand], &changed), shares(&self.result, &result)]
        })
    }
}

fn shares(old: &Datum, new: &Datum) -> Shares {
    let parts = old.parts().iter().zip(new.parts());
    let mut all = [parts.flat_map(|(old, new)| shares(old, new)).fold(0.0, f64::max); 4];
    for (share, (old, new)) in all.iter_mut().zip(old.lanes().zip(new.lanes())) {
        *share = match old.as_float().zip(new.as_float()) {
            // What is no number stays so, and hides all that is added to it.
            Some((x, y)) if !x.is_finite() || x == y => 0.0,
            Some((x, y)) if y.is_finite() => {
                if x == 0.0 {
                    1.0
                } else {
                    (x - y).abs() / x.abs()
                }
            }
            _ if old == new => 0.0,
            _ => 1.0,
        };
    }
    all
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
