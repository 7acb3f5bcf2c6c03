//! Looking for inputs on which each change runs and reaches an output.
//!
//! Seeds alone rarely get past three nested conditions and a `clamp`. So each change that they have
//! not shown gets a climb. It starts from the best run so far, finds the event that is in the way,
//! varies what that depended on, and keeps the new inputs unless they are worse. Every run on the
//! way is a comparison of the two modules too.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aiming::Aim;
use super::changes::{Change, Side};
use super::flow::{Flow, HALVED, Loss};
use super::influence::Influence;
use super::proposing::{ATTEMPTS, EVENT_STEPS, Foothold, Proposer, Shortfall};
use super::steering::Dice;
use super::trial::{Candidate, Outcome, Record, Runner};
use crate::analysis::OutputSlice;
use crate::arithmetic::Datum;
use crate::eval::Program;
use crate::eval::seeds::hash;
use crate::ir::{Inst, Table};
use crate::pass::PassResult;

/// The longest run that is read backwards. In a longer one, what ran is taken to have counted.
const MOST_EVENTS: usize = 1 << 18;

/// A change is shown once it has reached an output with this many different values.
const WITNESSES: usize = 6;

/// A change that shrinks more than this on its way may be lost in the tolerance.
const FAINTEST: Loss = 7 * HALVED;

/// How many runs that differ with an index out of range are steered into range.
const MOST_DOUBTS: usize = 3;

/// From how many of the first seeds a climb that has failed starts again.
const RESTARTS: usize = 2;

/// How many seeds are read backwards. The others only tell what ran.
const READ_SEEDS: usize = 11;

/// How many step budgets all climbs for an entry point may spend.
const BUDGETS: u64 = 8;

pub struct Search<'a> {
    /// Those that this entry point can run.
    changes: Vec<&'a mut Change>,
    /// For each side, the position in `changes` of the one at an instruction.
    watched: [FxHashMap<Inst, usize>; 2],
    candidates: Vec<Candidate>,
    /// For each side, the last candidate that ran an instruction.
    last_to_run: [Table<Inst, Option<usize>>; 2],
    /// For each change, the candidate in which it had its best flow for this entry point.
    best: Vec<Option<(Flow, usize)>>,
    /// The instructions that a climb could not get past.
    dead_ends: FxHashSet<(usize, Inst)>,
    /// The inputs on which results differ, but only with an index out of range.
    doubts: Vec<Candidate>,
    dice: Dice,
    patience: u32,
    runs_left: u32,
    steps_left: u64,
}

fn is_shown(change: &Change) -> bool {
    change.witnesses.len() >= WITNESSES || !change.can_reach_output
}

impl<'a> Search<'a> {
    pub fn new(runner: &Runner<'_>, all: &'a mut [Change]) -> Self {
        let is_reachable = |it: &&mut Change| runner.programs[it.side as usize].order[it.inst] > 0;
        let changes: Vec<_> = all.iter_mut().filter(is_reachable).collect();
        let mut watched = [FxHashMap::default(), FxHashMap::default()];
        for (position, change) in changes.iter().enumerate() {
            watched[change.side as usize].insert(change.inst, position);
        }
        let verifier = runner.subject.verifier;
        Self {
            best: vec![None; changes.len()],
            changes,
            watched,
            candidates: Vec::new(),
            last_to_run: [Table::new(), Table::new()],
            dead_ends: FxHashSet::default(),
            doubts: Vec::new(),
            dice: Dice(hash(verifier.seed)),
            patience: verifier.runs.saturating_mul(2),
            runs_left: verifier.runs.saturating_mul(16),
            steps_left: verifier.steps.saturating_mul(BUDGETS),
        }
    }

    /// For each side, how many events to record of the next seed's run.
    pub fn events_for_seed(&self) -> [usize; 2] {
        let is_read = self.candidates.len() < READ_SEEDS && self.steps_left > 0;
        [Side::Before, Side::After].map(|side| {
            let is_open = self.changes.iter().any(|it| it.side == side && !is_shown(it));
            if is_read && is_open { MOST_EVENTS } else { 0 }
        })
    }

    /// Takes note of a run in which both modules agreed. Gives, for each change that ran and is not
    /// yet shown, the event at which it had its best flow.
    pub fn observe(
        &mut self,
        candidate: &Candidate,
        records: &[Record<'_>; 2],
    ) -> FxHashMap<usize, (usize, Flow)> {
        let number = self.candidates.len();
        self.candidates.push(candidate.clone());
        let mut sightings = FxHashMap::default();
        for (side, record) in records.iter().enumerate() {
            let mut has_open = false;
            for &inst in &record.trace.ran {
                self.last_to_run[side][inst] = Some(number);
                let Some(&position) = self.watched[side].get(&inst) else { continue };
                let change = &mut *self.changes[position];
                change.has_run = true;
                has_open |= !is_shown(change);
                if record.trace.events.len() == MOST_EVENTS && change.can_reach_output {
                    change.flow = Flow::OPEN;
                    change.witnesses.resize(WITNESSES, 0);
                }
            }
            if has_open && record.trace.is_whole() {
                self.read_backwards(side, record, &mut sightings);
            }
        }
        for (&position, &(_, flow)) in &sightings {
            if self.best[position].is_none_or(|(best, _)| flow <= best) {
                self.best[position] = Some((flow, number));
            }
        }
        sightings
    }

    fn read_backwards(
        &mut self,
        side: usize,
        record: &Record<'_>,
        sightings: &mut FxHashMap<usize, (usize, Flow)>,
    ) {
        let slice = record.program.module.analysis::<OutputSlice>();
        let mut influence = Influence::on_outputs(record, &slice);
        let events = &record.trace.events;
        let Some(first) = events.iter().position(|it| self.watched[side].contains_key(&it.inst))
        else {
            return;
        };
        self.spend(EVENT_STEPS * (events.len() - first) as u64);
        for index in (first..events.len()).rev() {
            let position = self.watched[side].get(&events[index].inst).copied();
            let step = influence.step(index, position.is_some());
            let Some(position) = position else { continue };
            let (change, args) = (&mut *self.changes[position], record.trace.arguments(index));
            let (flow, values) = match change.operand {
                Some(operand) => (
                    step.operands.get(operand).map_or(Flow::NONE, |it| Flow::best_of(it)),
                    &args[operand..=operand],
                ),
                None => (step.own, args),
            };
            let best = sightings.entry(position).or_insert((index, flow));
            if flow < best.1 || events[best.0].is_helper && flow == best.1 {
                *best = (index, flow);
            }
            change.flow = flow.min(change.flow);
            if flow.gets_through()
                && flow.narrow_links <= 1
                && flow.loss <= FAINTEST
                && !is_shown(change)
            {
                let witness = fingerprint(values);
                if !change.witnesses.contains(&witness) {
                    change.witnesses.push(witness);
                }
            }
        }
    }

    fn spend(&mut self, steps: u64) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    /// Climbs for each change that has not reached an output, and then for those that barely have.
    pub fn steer(&mut self, runner: &Runner<'_>) -> PassResult {
        let mut order = Vec::from_iter(0..self.changes.len());
        order.sort_by_key(|&position| self.changes[position].flow.gets_through());
        for &position in &order {
            if self.has_budget() && !is_shown(self.changes[position]) {
                self.climb(runner, position, None)?;
            }
        }
        // The best run is often one full of zeros, from which no single step leads on.
        for start in 0..RESTARTS.min(self.candidates.len()) {
            for &position in &order {
                let change = &self.changes[position];
                if self.has_budget() && !is_shown(change) && change.witnesses.is_empty() {
                    self.climb(runner, position, Some(start))?;
                }
            }
        }
        Ok(())
    }

    fn has_budget(&self) -> bool {
        self.runs_left > 0 && self.steps_left > 0
    }

    pub fn doubt(&mut self, candidate: Candidate) {
        if self.doubts.len() < MOST_DOUBTS {
            self.doubts.push(candidate);
        }
    }

    /// Brings the indices of each doubtful run into range, one by one, while the results differ.
    pub fn settle_doubts(&mut self, runner: &Runner<'_>) -> PassResult {
        let mut steps_left = runner.subject.verifier.steps;
        for mut candidate in std::mem::take(&mut self.doubts) {
            let mut standing = None;
            for _ in 0..self.patience {
                let (outcome, steps) = runner.run(&candidate, steps_left, [MOST_EVENTS, 0])?;
                steps_left = steps_left.saturating_sub(steps);
                if let Outcome::Undefined(record) = outcome {
                    standing = Some((candidate, record));
                }
                let Some((last, record)) = &standing else { break };
                let events = &record.trace.events;
                let strays =
                    Vec::from_iter((0..events.len()).filter(|&it| events[it].stray.is_some()));
                let mut aim = Aim { record, dice: &mut self.dice };
                let turn = (0..ATTEMPTS).find_map(|_| {
                    let stray = aim.dice.pick(&strays)?;
                    let wish = aim.in_range(stray)?;
                    aim.grant(wish)
                });
                let Some((knob, value)) = turn else { break };
                candidate = last.clone();
                candidate.settings.turn(&record.outputs, knob, value);
            }
        }
        Ok(())
    }

    /// It starts from a candidate, which by default is the best for this change.
    fn climb(&mut self, runner: &Runner<'_>, position: usize, start: Option<usize>) -> PassResult {
        let (side, inst) = (self.changes[position].side as usize, self.changes[position].inst);
        let program = &runner.programs[side];
        let Some((_, frontier)) =
            approach(program, inst, |it| self.last_to_run[side][it].is_some())
        else {
            return Ok(());
        };
        let best = self.best[position].map(|it| it.1).or(self.last_to_run[side][frontier]);
        let Some(start) = start.or(best) else { return Ok(()) };
        if frontier != inst && self.dead_ends.contains(&(side, frontier)) {
            return Ok(());
        }
        let Some(mut foothold) =
            self.try_out(runner, position, self.candidates[start].clone(), u64::MAX)?
        else {
            return Ok(());
        };

        let mut idle = 0;
        while idle < self.patience && self.has_budget() && !is_shown(self.changes[position]) {
            let witnesses = self.changes[position].witnesses.len();
            let (candidate, steps) =
                Proposer::new(&foothold, self.changes[position], &mut self.dice).propose();
            self.spend(steps);
            // Another seed is a poor try, and what has reached an output needs few more.
            idle += if candidate.seed != foothold.candidate.seed || witnesses > 0 { 4 } else { 1 };
            let most_steps = 4 * foothold.record.outputs.steps + 20_000;
            let Some(next) = self.try_out(runner, position, candidate, most_steps)? else {
                continue;
            };
            if next.shortfall < foothold.shortfall
                || self.changes[position].witnesses.len() > witnesses
            {
                idle = 0;
            }
            if next.shortfall <= foothold.shortfall {
                foothold = next;
            }
        }
        if !self.changes[position].has_run {
            self.dead_ends.insert((side, foothold.frontier));
        }
        Ok(())
    }

    fn try_out<'r>(
        &mut self,
        runner: &'r Runner<'r>,
        position: usize,
        candidate: Candidate,
        most_steps: u64,
    ) -> PassResult<Option<Foothold<'r>>> {
        let (side, inst) = (self.changes[position].side as usize, self.changes[position].inst);
        let mut events = [0; 2];
        events[side] = MOST_EVENTS;
        let (outcome, steps) = runner.run(&candidate, most_steps, events)?;
        self.spend(2 * steps);
        self.runs_left = self.runs_left.saturating_sub(1);
        let records = match outcome {
            Outcome::Same(records) => records,
            Outcome::Stopped(_) => return Ok(None),
            Outcome::Undefined(_) => {
                self.doubt(candidate);
                return Ok(None);
            }
        };
        let sighting = self.observe(&candidate, &records).remove(&position);
        let Some(record) = records.into_iter().nth(side) else { return Ok(None) };
        let flow = sighting.map_or(Flow::NONE, |it| it.1);
        Ok(approach(record.program, inst, |it| record.trace.has_run(it)).map(
            |(distance, frontier)| {
                let Flow { blocked_links, narrow_links, loss, .. } = flow;
                // It is no use to make a change larger while it does not get through.
                let faintness =
                    if flow.gets_through() { (loss - FAINTEST).max(0) / HALVED } else { 0 };
                let shortfall = Shortfall { distance, blocked_links, narrow_links, faintness };
                Foothold { candidate, record, shortfall, frontier, sighting }
            },
        ))
    }
}

/// The nearest instruction that ran on a way to `target`, and how many lie between the two.
fn approach(
    program: &Program<'_>,
    target: Inst,
    has_run: impl Fn(Inst) -> bool,
) -> Option<(usize, Inst)> {
    let module = program.module;
    let (mut pending, mut entered) = (VecDeque::from([(0, target)]), FxHashSet::default());
    while let Some((distance, inst)) = pending.pop_front() {
        if has_run(inst) {
            return Some((distance, inst));
        }
        match (
            module.previous(inst).or(module.owner(module.block_of(inst))),
            module.function_of(inst),
        ) {
            (Some(earlier), _) => pending.push_back((distance + 1, earlier)),
            (None, Some(function)) if entered.insert(function) => {
                pending
                    .extend(module.calls_to(function).into_iter().map(|call| (distance + 1, call)));
            }
            _ => {}
        }
    }
    None
}

fn fingerprint(values: &[Datum]) -> u64 {
    let of = |value: &Datum| match value {
        Datum::Lanes(_, _, lanes) => hash(lanes),
        Datum::Parts(parts) => fingerprint(parts),
        Datum::Place(place) => hash((place.region, place.offset)),
    };
    values.iter().fold(0, |all, value| hash((all, of(value))))
}
