//! Running one entry point before and after, seed by seed.

use super::difference::Comparison;
use super::{Licence, Verifier};
use crate::diagnostic::Diagnostic;
use crate::eval::outputs::{number, numbers};
use crate::eval::{Inputs, Outputs, Program, Trap, execute};
use crate::ir::{Function, Module};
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

/// A run in which no difference counts.
enum Outcome {
    Same,
    Stopped(Trap),
    /// The results differ, but so do the indices out of range, whose effect WGSL leaves open.
    Undefined,
}

impl Subject<'_> {
    /// Gives the reason if nothing could be concluded.
    pub fn test(&self) -> PassResult<Option<String>> {
        let programs = Program::new(self.before, self.old)
            .and_then(|old| Ok([old, Program::new(self.after, self.new)?]));
        let programs = match programs {
            Ok(programs) => programs,
            Err(trap) => return Ok(Some(trap.to_string())),
        };
        let (mut spent, mut has_run, mut stop, mut doubt) = (0, false, None, None);
        let Verifier { runs, steps, .. } = *self.verifier;
        for run in 0..runs.saturating_mul(SEARCH) {
            let is_covered = || programs.iter().all(|program| program.unseen.borrow().is_empty());
            if run >= runs && is_covered()
                || spent >= steps && run >= runs.div_ceil(if has_run { 4 } else { 8 })
            {
                break;
            }
            match self.run(&programs, self.verifier.seed.wrapping_add(run.into()), &mut spent)? {
                Outcome::Same => has_run = true,
                Outcome::Stopped(trap) => stop = stop.or(Some(trap.to_string())),
                Outcome::Undefined => {
                    doubt = Some("results differ, but only where an index is out of range".into())
                }
            }
        }
        Ok(doubt.or(stop.filter(|_| !has_run)))
    }

    fn run(
        &self,
        [old, new]: &[Program<'_>; 2],
        seed: u64,
        spent: &mut u64,
    ) -> PassResult<Outcome> {
        let mut inputs = Inputs::new().seed(seed).steps(self.verifier.steps);
        let expected = match inputs.complete(old).and_then(|()| execute(old, &inputs)) {
            Ok(expected) => expected,
            Err(trap) => {
                *spent += if matches!(trap, Trap::OutOfSteps) { inputs.steps } else { 0 };
                return Ok(Outcome::Stopped(trap));
            }
        };
        *spent += expected.steps + SETUP;
        inputs.steps += SLOWDOWN * expected.steps;
        if self.licence.moves_bindings {
            let (before, after) = (self.before, self.after);
            for &var in &new.globals {
                let is_named = |&&other: &&_| {
                    before.name(other).is_some() && before.name(other) == after.name(var)
                };
                let former = old
                    .globals
                    .iter()
                    .find(|&&other| other == var)
                    .or_else(|| old.globals.iter().find(is_named));
                inputs.moved.extend(former.map(|&former| (var, before.attributes(former).binding)));
            }
        }
        let difference = match inputs.complete(new).and_then(|()| execute(new, &inputs)) {
            Ok(found) => {
                let comparison = Comparison {
                    subject: self,
                    inputs: &inputs,
                    expected: &expected,
                    found: &found,
                };
                match comparison.first_difference() {
                    None => return Ok(Outcome::Same),
                    Some(_) if expected.went_out_of_range() && expected.strays != found.strays => {
                        return Ok(Outcome::Undefined);
                    }
                    Some(difference) => difference,
                }
            }
            Err(trap @ (Trap::OutOfSteps | Trap::Unreachable(_))) => {
                format!("it ran to its end before, and now {trap}")
            }
            Err(trap) => return Ok(Outcome::Stopped(trap)),
        };
        Err(PassError::from(self.report(seed, &difference, &inputs, &expected)).with_seed(seed))
    }

    fn report(
        &self,
        seed: u64,
        difference: &str,
        inputs: &Inputs,
        run: &Outputs<'_>,
    ) -> Diagnostic {
        let (module, name) = (self.before, self.before.function_name(self.old));
        let mut lines = Vec::new();
        let workgroups = inputs.workgroups.filter(|_| module.workgroup_size(self.old).is_some());
        lines.extend(workgroups.map(|[x, y, z]| format!("workgroups = ({x}, {y}, {z})")));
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
        let lines: String = lines.iter().map(|line| format!("\n      {line}")).collect();
        Diagnostic::new(format!("`{name}` gives another result with seed {seed}"))
            .at(module.source(), module.function_origin(self.old), "")
            .note(format_args!("first difference: {difference}"))
            .note(format_args!("inputs:{}", if lines.is_empty() { " none" } else { &lines }))
    }
}
