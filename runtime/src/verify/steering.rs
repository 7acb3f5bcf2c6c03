//! Choosing other inputs, so that one event of a run goes another way.
//!
//! Only the inputs that the event depended on are touched. The comparisons on the way suggest their
//! new values: where `mode == 2.0` failed because a uniform was 0.37, that uniform becomes 2.0.

use super::flow::Flow;
use super::influence::Influence;
use super::trial::Record;
use crate::eval::knobs::{Knob, Settings};
use crate::eval::seeds::{Seeds, hash, unit};
use crate::ir::{BinaryOp, BuiltinFn, Literal, Op, Scalar};

/// How many of the comparisons before an event are looked at.
const MOST_HINTS: usize = 24;

/// Choices that depend on the seed alone.
pub struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        hash(self.0)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound.max(1) as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Makes any one of the items the first, and keeps their order round the ring.
    pub fn rotate<T>(&mut self, items: &mut [T]) {
        let first = self.below(items.len());
        items.rotate_left(first);
    }
}

/// A number that was compared with another.
#[derive(Clone, Copy)]
struct Hint {
    was: Literal,
    other: Literal,
    is_equality: bool,
}

/// What an event depended on.
pub struct Causes {
    knobs: Vec<(Knob, Literal, Flow)>,
    /// The nearest to the event come first.
    hints: Vec<Hint>,
}

impl Causes {
    pub fn of(record: &Record<'_>, event: usize) -> Self {
        let (mut influence, mut hints) =
            (Influence::on_event(record, event), hints_at(record, event));
        for earlier in (0..event).rev() {
            if influence.step(earlier, false).own != Flow::NONE && hints.len() < MOST_HINTS {
                hints.extend(hints_at(record, earlier));
            }
        }
        Self { knobs: influence.knobs(), hints }
    }

    pub fn is_empty(&self) -> bool {
        self.knobs.is_empty()
    }

    /// Changes one or more of the inputs. Floats are made equal only for `==` and `!=`, or with
    /// `wants_ties`: on the very edge of a `<`, a harmless change of rounding would show.
    pub fn vary(
        &self,
        record: &Record<'_>,
        settings: &mut Settings,
        dice: &mut Dice,
        wants_ties: bool,
    ) {
        let nearest = 1 + dice.below(self.hints.len());
        let hint = dice.pick(&self.hints[..nearest.min(self.hints.len())]);
        let turned = match (dice.below(8), hint) {
            (0..=3, Some(hint)) => self.follow(hint, dice, wants_ties),
            (4, _) => {
                self.pick(dice).and_then(|(knob, was)| Some((knob, like(was, -was.as_number())?)))
            }
            _ => None,
        };
        if let Some((knob, value)) = turned {
            return settings.turn(&record.outputs, knob, value);
        }
        let numbers = Seeds::new(dice.bits());
        for position in 0..1 << dice.below(5) {
            if let Some((knob, was)) = self.pick(dice) {
                settings.turn(&record.outputs, knob, numbers.number((), position, was.scalar()));
            }
        }
    }

    /// A knob, more likely one with a good way to the event.
    fn pick(&self, dice: &mut Dice) -> Option<(Knob, Literal)> {
        let rivals = [dice.pick(&self.knobs)?, dice.pick(&self.knobs)?];
        let (knob, value, _) =
            rivals.into_iter().min_by_key(|it| (it.2.blocked_links, it.2.narrow_links))?;
        Some((knob, value))
    }

    fn follow(&self, hint: Hint, dice: &mut Dice, wants_ties: bool) -> Option<(Knob, Literal)> {
        let Hint { was, other, is_equality } = hint;
        let is_float = other.scalar().is_float();
        let is_tie =
            was != other && (is_equality || (wants_ties || !is_float) && dice.below(3) == 0);
        let side = [1.0, -1.0][dice.below(2)];
        let margin = if is_float {
            (0.02 + unit(dice.bits())) * other.as_number().abs().max(0.5)
        } else {
            1.0
        };
        let goal = if is_tie { other } else { like(other, other.as_number() + side * margin)? };

        let is_copy = |it: Literal| {
            it.scalar().size() == was.scalar().size() && it.to_bits() == was.to_bits()
        };
        let copies = Vec::from_iter(self.knobs.iter().filter(|it| is_copy(it.1)));
        if dice.below(4) > 0
            && let Some(&(knob, value, _)) = dice.pick(&copies)
        {
            return Some((knob, Literal::from_bits(value.scalar(), goal.to_bits())));
        }
        // It may have been added to something on the way, or multiplied.
        let (knob, value) = self.pick(dice)?;
        let (from, to, old) = (was.as_number(), goal.as_number(), value.as_number());
        let guesses = [old + (to - from), old - (to - from), old * to / from, to];
        Some((knob, like(value, dice.pick(&guesses)?)?))
    }
}

/// The nearest number of the same type, if there is one.
pub fn like(example: Literal, number: f64) -> Option<Literal> {
    match example.scalar() {
        _ if !number.is_finite() => None,
        Scalar::Bool => Some(example.is_zero().into()),
        scalar if scalar.is_float() => Literal::float(scalar, number),
        scalar => Literal::int(scalar, number.round() as i128),
    }
}

fn hints_at(record: &Record<'_>, event: usize) -> Vec<Hint> {
    use BuiltinFn::{Clamp, Max, Min, Saturate, Smoothstep, Step};
    let (module, inst) = (record.program.module, record.trace.events[event].inst);
    let (op, args, mut hints) = (module.op(inst), record.trace.arguments(event), Vec::new());
    let is_equality = matches!(op, Op::Switch | Op::Binary(BinaryOp::Eq | BinaryOp::Ne));
    let mut add = |was: Literal, other| hints.push(Hint { was, other, is_equality });
    let compares = match op {
        Op::Binary(operator) => operator.is_comparison(),
        _ => matches!(op, Op::Builtin(Clamp | Max | Min | Smoothstep | Step)),
    };
    if compares {
        for (position, &operand) in module.operands(inst).iter().enumerate() {
            if module.as_constant(operand).is_some() {
                continue;
            }
            for other in (0..args.len()).filter(|&other| other != position) {
                for (was, other) in args[position].lanes().zip(args[other].lanes()) {
                    add(was, other);
                }
            }
        }
    } else if op == Op::Builtin(Saturate) {
        for was in args[0].lanes() {
            add(was, Literal::rounded(was.scalar(), 0.5));
        }
    } else if op == Op::Switch {
        let selectors = module.child_blocks(inst).flat_map(|case| module.case_selectors(case));
        for selector in selectors.filter_map(|&it| module.as_literal(it)) {
            add(args[0].lane(0), selector);
        }
    }
    hints
}
