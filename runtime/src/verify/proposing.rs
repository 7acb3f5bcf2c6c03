//! Choosing the next inputs of a climb, from the run that it stands on.

use super::aiming::{Aim, Wish};
use super::changes::Change;
use super::flow::{Flow, Loss, Obstacle};
use super::steering::{Causes, Dice};
use super::trial::{Candidate, Record};
use crate::ir::{Inst, Module, Op};

/// How often a wish is followed back, since each time takes other turns.
pub const ATTEMPTS: usize = 4;

/// What reading an event backwards costs, in steps.
pub const EVENT_STEPS: u64 = 4;

/// How far a run is from showing a change. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shortfall {
    /// How many instructions lie between it and the nearest that ran.
    pub distance: usize,
    pub blocked_links: u8,
    pub narrow_links: u8,
    /// How many times it is halved beyond what a comparison can see.
    pub faintness: Loss,
}

/// A run that a climb stands on.
pub struct Foothold<'a> {
    pub candidate: Candidate,
    pub record: Record<'a>,
    pub shortfall: Shortfall,
    /// The nearest instruction to the change that ran.
    pub frontier: Inst,
    /// The event at which the change had its best flow, and that flow.
    pub sighting: Option<(usize, Flow)>,
}

pub struct Proposer<'a, 'r> {
    foothold: &'a Foothold<'r>,
    change: &'a Change,
    dice: &'a mut Dice,
}

impl<'a, 'r> Proposer<'a, 'r> {
    pub fn new(foothold: &'a Foothold<'r>, change: &'a Change, dice: &'a mut Dice) -> Self {
        Self { foothold, change, dice }
    }

    /// The inputs to try next, and how many steps it took to find them.
    pub fn propose(mut self) -> (Candidate, u64) {
        let foothold = self.foothold;
        let mut steps = 0;
        let mut candidate = foothold.candidate.clone();
        let record = &foothold.record;
        if self.dice.below(4) > 0 {
            for _ in 0..ATTEMPTS {
                steps += record.trace.events.len() as u64 / 4;
                let Some(wish) = self.wish() else { continue };
                if let Some((knob, value)) = (Aim { record, dice: self.dice }).grant(wish) {
                    candidate.settings.turn(&record.outputs, knob, value);
                    return (candidate, steps);
                }
            }
        }
        let goal = if self.dice.below(10) == 0 { None } else { self.goal() };
        let goal = goal.map(|it| it.event as usize);
        steps += EVENT_STEPS * goal.unwrap_or(0) as u64 / 2;
        match goal.map(|event| Causes::of(record, event)).filter(|it| !it.is_empty()) {
            Some(causes) => {
                let wants_ties = is_at_comparison(record.program.module, self.change);
                causes.vary(record, &mut candidate.settings, self.dice, wants_ties);
            }
            None => candidate.seed = self.dice.bits() >> 48,
        }
        (candidate, steps)
    }

    fn wish(&mut self) -> Option<Wish> {
        let foothold = self.foothold;
        let goal = self.goal()?;
        // What is wanted of the change's own event is any other value.
        let is_own = foothold.sighting.is_some_and(|(event, flow)| {
            goal.event as usize == event && flow.worst.is_none_or(|(_, worst)| worst != goal)
        });
        if is_own { None } else { Aim { record: &foothold.record, dice: self.dice }.past(goal) }
    }

    /// The event that should go another way.
    fn goal(&mut self) -> Option<Obstacle> {
        let foothold = self.foothold;
        let (module, events) = (foothold.record.program.module, &foothold.record.trace.events);
        let is_branch = |&index: &usize| {
            matches!(module.op(events[index].inst), Op::If | Op::Switch | Op::BreakIf)
        };
        let Some((event, flow)) = foothold.sighting else {
            // It did not run: the branch around it went the wrong way, or else one before it.
            let frontier = foothold.frontier;
            let is_around = module.op(frontier) != Op::Loop
                && module.owners(self.change.inst).any(|it| it == frontier);
            let is_to_blame = |&index: &usize| {
                let inst = events[index].inst;
                inst == frontier || !is_around && module.owners(inst).any(|it| it == frontier)
            };
            let branches = Vec::from_iter((0..events.len()).filter(is_branch).filter(is_to_blame));
            return self.dice.pick(&branches).map(Obstacle::at);
        };
        let is_own = |&index: &usize| events[index].invocation == events[event].invocation;
        if flow == Flow::NONE {
            // Nothing used it, but something might on another path.
            let later = Vec::from_iter((event..events.len()).filter(is_own).filter(is_branch));
            return self.dice.pick(&later).map(Obstacle::at);
        }
        let obstacle = match flow.worst {
            Some((_, worst)) if !flow.gets_through() || self.dice.below(3) > 0 => worst,
            _ => Obstacle::at(event),
        };
        if !module.operands(events[obstacle.event as usize].inst).is_empty() {
            return Some(obstacle);
        }
        (0..obstacle.event as usize).rev().filter(is_own).find(is_branch).map(Obstacle::at)
    }
}

/// Whether the change is in a comparison, where a tie tells `<` from `<=`.
fn is_at_comparison(module: &Module, change: &Change) -> bool {
    let compares =
        |inst| matches!(module.op(inst), Op::Binary(operator) if operator.is_comparison());
    change
        .operand
        .and_then(|index| module.def(module.operands(change.inst)[index]))
        .is_some_and(compares)
}
