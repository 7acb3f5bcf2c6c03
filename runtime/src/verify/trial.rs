//! Running one entry point before and after, seed by seed.

use std::cell::RefCell;

use super::changes::Change;
use super::difference::Comparison;
use super::search::Search;
use super::{Licence, Verifier};
use crate::diagnostic::Diagnostic;
use crate::eval::knobs::Settings;
use crate::eval::outputs::{number, numbers};
use crate::eval::trace::Trace;
use crate::eval::{Inputs, Outputs, Program, Trap, execute};
use crate::ir::{Function, Module, Value};
use crate::pass::{PassError, PassResult};

/// How many scalars of each buffer a message shows.
const SHOWN_SCALARS: usize = 16;

/// What setting up a run costs, in steps.
const SETUP: u64 = 2000;

/// How many times more steps a pass may cause before it counts as having made the shader endless.
const SLOWDOWN: u64 = 100;

/// How many times more runs are made while some block has not been reached.
const SEARCH: u32 = 8;

pub struct Subject<'a> {
    pub verifier: &'a Verifier,
    pub licence: Licence,
    pub before: &'a Module,
    pub old: Function,
    pub after: &'a Module,
    pub new: Function,
}

/// The inputs of one run: those of a seed, and what a search has set on top.
#[derive(Clone)]
pub struct Candidate {
    pub seed: u64,
    pub settings: Settings,
}

/// One module's part in a run.
pub struct Record<'a> {
    pub program: &'a Program<'a>,
    pub inputs: Inputs,
    pub outputs: Outputs<'a>,
    pub trace: Trace,
}

/// A run in which no difference counts.
pub enum Outcome<'a> {
    Same(Box<[Record<'a>; 2]>),
    Stopped(Trap),
    /// The results differ, but so do the indices out of range, whose effect WGSL leaves open.
    /// It has the run of the old module.
    Undefined(Box<Record<'a>>),
}

pub struct Runner<'a> {
    pub subject: &'a Subject<'a>,
    /// Before, and after.
    pub programs: [Program<'a>; 2],
    /// The inputs of the last seed. A search varies them many times.
    made_up: RefCell<Option<(u64, Inputs)>>,
}

impl Subject<'_> {
    /// Notes what the runs show of the changes. Gives the reason if nothing could be concluded.
    pub fn test(&self, changes: &mut [Change]) -> PassResult<Option<String>> {
        let programs =
            match (Program::new(self.before, self.old), Program::new(self.after, self.new)) {
                (Ok(old), Ok(new)) => [old, new],
                (Err(trap), _) | (_, Err(trap)) => return Ok(Some(trap.to_string())),
            };
        let runner = Runner { subject: self, programs, made_up: RefCell::default() };
        let mut search = Search::new(&runner, changes);
        let (mut spent, mut has_run, mut stop, mut doubt) = (0, false, None, None);
        let Verifier { seed, runs, steps, .. } = *self.verifier;
        for run in 0..runs.saturating_mul(SEARCH) {
            let is_covered = runner.programs.iter().all(|it| it.unseen.borrow().is_empty());
            let fewest_runs = runs.div_ceil(if has_run { 4 } else { 8 });
            if run >= runs && is_covered || spent >= steps && run >= fewest_runs {
                break;
            }
            let candidate =
                Candidate { seed: seed.wrapping_add(run.into()), settings: Settings::default() };
            let (outcome, cost) = runner.run(&candidate, steps, search.events_for_seed())?;
            spent += cost;
            match outcome {
                Outcome::Same(records) => {
                    has_run = true;
                    search.observe(&candidate, &records);
                }
                Outcome::Stopped(trap) => stop = stop.or(Some(trap.to_string())),
                Outcome::Undefined(_) => {
                    search.doubt(candidate);
                    doubt = Some("results differ, but only where an index is out of range".into())
                }
            }
        }
        if has_run {
            search.steer(&runner)?;
        }
        search.settle_doubts(&runner)?;
        if !has_run {
            return Ok(doubt.or(stop));
        }
        Ok(doubt)
    }
}

impl Runner<'_> {
    /// Runs both modules, and records up to so many events of each. Also gives the cost in steps.
    pub fn run(
        &self,
        candidate: &Candidate,
        most_steps: u64,
        events: [usize; 2],
    ) -> PassResult<(Outcome<'_>, u64)> {
        let [old, new] = &self.programs;
        let most_steps = most_steps.min(self.subject.verifier.steps);
        let inputs = self.inputs_of(candidate.seed).map(|it| it.steps(most_steps));
        let expected = match inputs.and_then(|inputs| record(old, inputs, candidate, events[0])) {
            Ok(expected) => expected,
            Err(Trap::OutOfSteps) => return Ok((Outcome::Stopped(Trap::OutOfSteps), most_steps)),
            Err(trap) => return Ok((Outcome::Stopped(trap), 0)),
        };
        let cost = expected.outputs.steps + SETUP;
        let mut inputs = expected
            .inputs
            .clone()
            .steps(self.subject.verifier.steps + SLOWDOWN * expected.outputs.steps);
        if self.subject.licence.moves_bindings {
            self.follow_bindings(&mut inputs);
        }
        let found = inputs.complete(new).and_then(|()| record(new, inputs, candidate, events[1]));
        let difference = match found {
            Ok(found) => {
                let comparison = Comparison {
                    subject: self.subject,
                    inputs: &found.inputs,
                    expected: &expected.outputs,
                    found: &found.outputs,
                };
                let (old, new) = (&expected.outputs, &found.outputs);
                match comparison.first_difference() {
                    None => return Ok((Outcome::Same(Box::new([expected, found])), cost)),
                    Some(_) if old.went_out_of_range() && old.strays != new.strays => {
                        return Ok((Outcome::Undefined(Box::new(expected)), cost));
                    }
                    Some(difference) => difference,
                }
            }
            Err(trap @ (Trap::OutOfSteps | Trap::Unreachable(_))) => {
                format!("it ran to its end before, and now {trap}")
            }
            Err(trap) => return Ok((Outcome::Stopped(trap), cost)),
        };
        Err(PassError::from(self.report(candidate, &difference, &expected))
            .with_seed(candidate.seed))
    }

    fn inputs_of(&self, seed: u64) -> Result<Inputs, Trap> {
        let mut made_up = self.made_up.borrow_mut();
        if let Some((last, inputs)) = &*made_up
            && *last == seed
        {
            return Ok(inputs.clone());
        }
        let mut inputs = Inputs::new().seed(seed);
        inputs.complete(&self.programs[0])?;
        *made_up = Some((seed, inputs.clone()));
        Ok(inputs)
    }

    /// Lets each variable of the new module stand for the resource that it was bound to.
    fn follow_bindings(&self, inputs: &mut Inputs) {
        let Subject { before, after, .. } = *self.subject;
        let [old, new] = &self.programs;
        for &var in &new.globals {
            let is_named = |&other: &Value| {
                before.name(other).is_some() && before.name(other) == after.name(var)
            };
            let former = if old.globals.contains(&var) {
                Some(var)
            } else {
                old.globals.iter().copied().find(is_named)
            };
            inputs.moved.extend(former.map(|former| (var, before.attributes(former).binding)));
        }
    }

    fn report(&self, candidate: &Candidate, difference: &str, expected: &Record<'_>) -> Diagnostic {
        let (Record { inputs, outputs: run, .. }, seed) = (expected, candidate.seed);
        let (module, entry) = (self.subject.before, self.subject.old);
        let mut lines = Vec::new();
        if let (Some([x, y, z]), Some(_)) = (inputs.workgroups, module.workgroup_size(entry)) {
            lines.push(format!("workgroups = ({x}, {y}, {z})"));
        }
        lines.extend(
            run.overrides
                .iter()
                .map(|&(it, value)| format!("{} = {}", module.override_key(it), number(value))),
        );
        lines.extend(run.inputs.iter().map(|(port, lanes)| format!("{port} = {}", numbers(lanes))));
        for buffer in &run.buffers {
            let bytes = inputs.buffers.get(&(buffer.resource, buffer.element));
            lines.extend(bytes.map(|bytes| buffer.show(module, bytes, SHOWN_SCALARS)));
        }
        lines.extend(candidate.settings.scalars_in(run));
        let lines: String = lines.iter().map(|line| format!("\n      {line}")).collect();
        let heading = if candidate.settings.is_empty() {
            "inputs"
        } else {
            "inputs, steered from those of the seed toward the changed code"
        };
        Diagnostic::new(format!(
            "`{}` gives another result with seed {seed}",
            module.function_name(entry)
        ))
        .at(module.source(), module.function_origin(entry), "")
        .note(format_args!("first difference: {difference}"))
        .note(format_args!("{heading}:{}", if lines.is_empty() { " none" } else { &lines }))
    }
}

fn record<'a>(
    program: &'a Program<'a>,
    mut inputs: Inputs,
    candidate: &Candidate,
    events: usize,
) -> Result<Record<'a>, Trap> {
    candidate.settings.apply(&mut inputs);
    program.trace.replace(Some(Trace::new(events)));
    let outputs = execute(program, &inputs);
    let trace = program.trace.take().unwrap_or_default();
    Ok(Record { program, outputs: outputs?, inputs, trace })
}
