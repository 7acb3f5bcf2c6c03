//! Running a pipeline.

use std::mem::{replace, take};
use std::time::{Duration, Instant};

use super::{PassRecord, Pipeline, Report, Step, Validation};
use crate::ir::Module;
use crate::pass::wrapper::{AnyPass, checked, transaction, validate_input};
use crate::pass::{PassError, PassInfo, PassResult};
use crate::verify::Verifier;

/// What a [hook](Pipeline::run_with_hook) is told, along with the module as it then is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A pass is about to run.
    Before(&'static PassInfo),
    /// A pass has run, and its checks hold.
    After(&'a PassRecord),
    /// A pass has failed. The module is not rolled back yet, and may be invalid. The error has the
    /// remarks of this pass alone.
    Failed(&'static PassInfo, &'a PassError),
}

impl Pipeline {
    /// Runs the passes. If one fails, panics or leaves invalid IR, the error names it and the
    /// module is as it was before the run.
    pub fn run(&self, module: &mut Module) -> PassResult<Report> {
        self.run_with_hook(module, |_, _| {})
    }

    /// Runs the passes on a module that need not outlive a failure, which saves a copy of it.
    pub fn transform(&self, module: Module) -> PassResult<(Module, Report)> {
        self.transform_with_hook(module, |_, _| {})
    }

    /// [`transform`](Self::transform), calling `hook` before and after each pass.
    pub fn transform_with_hook(
        &self,
        mut module: Module,
        mut hook: impl FnMut(Event<'_>, &Module),
    ) -> PassResult<(Module, Report)> {
        let report = self.start(&mut module, &mut hook, false)?;
        Ok((module, report))
    }

    /// [`run`](Self::run), calling `hook` before and after each pass.
    pub fn run_with_hook(
        &self,
        module: &mut Module,
        mut hook: impl FnMut(Event<'_>, &Module),
    ) -> PassResult<Report> {
        self.start(module, &mut hook, true)
    }

    fn start(
        &self,
        module: &mut Module,
        hook: &mut dyn FnMut(Event<'_>, &Module),
        rolls_back: bool,
    ) -> PassResult<Report> {
        // Inside a pass, the outer run decides when to validate.
        let least = if self.verifier.is_some() { Validation::Each } else { Validation::Off };
        let validation = match (module.journal.in_pass, module.journal.validates_nested) {
            (false, _) => self.validation,
            (true, true) => Validation::All,
            (true, false) => Validation::Off,
        }
        // Only valid IR can be run.
        .max(least);
        if validation != Validation::Off {
            validate_input(module)?;
        }
        let mut run = Run {
            validation,
            limit: self.limit,
            verifier: self.verifier,
            hook,
            report: Report { passes: Vec::with_capacity(self.steps.len()), was_cut_short: false },
        };
        let outcome = if rolls_back && !self.steps.is_empty() {
            transaction(module, |module| run.all(&self.steps, module))
        } else {
            run.all(&self.steps, module)
        };
        if let Err(error) = outcome {
            let remarks = run.report.remarks().chain(error.remarks()).cloned().collect();
            return Err(error.with_remarks(remarks));
        }
        Ok(run.report)
    }
}

struct Run<'a> {
    validation: Validation,
    limit: Option<usize>,
    verifier: Option<Verifier>,
    hook: &'a mut dyn FnMut(Event<'_>, &Module),
    report: Report,
}

impl Run<'_> {
    fn all(&mut self, steps: &[Step], module: &mut Module) -> PassResult {
        let outer =
            replace(&mut module.journal.validates_nested, self.validation == Validation::All);
        let outcome = self.steps(steps, module);
        module.journal.validates_nested = outer;
        outcome?;
        if self.validation == Validation::Ends {
            let advice = "to find the pass, validate after each";
            module
                .validate()
                .map_err(|fault| fault.prefixed("the pipeline left invalid IR: ").note(advice))?;
        }
        Ok(())
    }

    fn steps(&mut self, steps: &[Step], module: &mut Module) -> PassResult {
        for step in steps {
            match step {
                Step::Pass(_) if self.limit == Some(self.report.passes.len()) => {
                    self.report.was_cut_short = true;
                }
                Step::Pass(pass) => self.pass(&**pass, module)?,
                Step::Repeat(body, rounds) => self.repeat(body, *rounds, module)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, body: &[Step], rounds: u32, module: &mut Module) -> PassResult {
        let mut restless = "";
        for _ in 0..rounds {
            let first = self.report.passes.len();
            self.steps(body, module)?;
            match self.report.passes[first..].iter().find(|record| record.changed) {
                Some(record) if !self.report.was_cut_short => restless = record.info.name(),
                _ => return Ok(()),
            }
        }
        let cause = format!(
            "it still changed the module in round {rounds}; `repeat(..., max=N)` allows more"
        );
        Err(PassError::new(cause).blame(restless, "did not settle"))
    }

    fn pass(&mut self, pass: &dyn AnyPass, module: &mut Module) -> PassResult {
        let info = pass.info();
        (self.hook)(Event::Before(info), module);
        let earlier = (take(&mut module.journal.remarks), take(&mut module.journal.counters));
        let before = self.verifier.map(|verifier| (verifier, module.clone()));
        // Reading the clock costs as much as many a pass does, so it is not read around no checks.
        let (revision, mut times) = (module.revision(), None);
        let start = (!info.requires.is_empty()).then(Instant::now);
        let outcome = checked(info, module, self.validation >= Validation::Each, |module| {
            let start = Instant::now();
            let output = pass.body(module);
            times = Some((start, start.elapsed()));
            output
        });
        let remarks = replace(&mut module.journal.remarks, earlier.0);
        let counters = replace(&mut module.journal.counters, earlier.1);
        if module.journal.in_pass {
            // What a pipeline inside a pass has to say is also that pass's.
            module.journal.remarks.extend_from_slice(&remarks);
            for (counter, amount) in &counters {
                module.count(counter, *amount);
            }
        }
        let outcome = outcome.and_then(|output| match before {
            Some((verifier, before)) if module.revision() != revision => {
                Ok((output, Some(verifier.check(info, &before, module)?)))
            }
            _ => Ok((output, None)),
        });
        let (output, verdict) = match outcome {
            Ok(done) => done,
            Err(error) => {
                let error = error.with_remarks(remarks);
                (self.hook)(Event::Failed(info, &error), module);
                return Err(error);
            }
        };
        let (changed, mut check_time) = (module.revision() != revision, Duration::ZERO);
        let (body_start, time) = times.unwrap_or_else(|| (Instant::now(), Duration::ZERO));
        let validates = changed && self.validation >= Validation::Each;
        if validates || start.is_some() || !info.ensures.is_empty() {
            check_time = start.unwrap_or(body_start).elapsed().saturating_sub(time);
        }
        let record =
            PassRecord { info, changed, time, check_time, remarks, counters, verdict, output };
        (self.hook)(Event::After(&record), module);
        self.report.passes.push(record);
        Ok(())
    }
}
