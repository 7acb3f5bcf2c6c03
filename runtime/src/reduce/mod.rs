//! Shrinking a module on which a pipeline fails.

mod edits;

use edits::Edit;

use crate::ir::{Inst, Module};
use crate::pass::PassError;
use crate::pipeline::Pipeline;
use crate::sir::without_unused_declarations;

/// Above this many instructions, a difference is looked for only with the seed that showed it.
const LARGE: usize = 400;

/// The pass and the cause, without the names and numbers that shrinking changes.
fn signature(error: &PassError) -> (Option<&'static str>, String) {
    let plain = error.message().split('`').step_by(2).flat_map(str::chars);
    (error.pass(), plain.filter(|c| !c.is_ascii_digit()).collect())
}

struct Reducer<'a> {
    pipeline: &'a Pipeline,
    /// The same with one seed, if that is enough to show the difference.
    focused: Option<Pipeline>,
    /// The smallest module so far that fails in the same way.
    best: Module,
    error: PassError,
}

impl Pipeline {
    /// Shrinks a valid module on which this pipeline fails, for as long as it fails in the same way:
    /// in the same pass and for the same cause. Returns the small module and its error, or `None` if
    /// the pipeline does not fail. It runs the pipeline many times, and each panic of a pass goes to
    /// the panic hook.
    pub fn reduce(&self, module: &Module) -> Option<(Module, PassError)> {
        module.validate().ok()?;
        let error = self.transform(module.clone()).err()?;
        let focused = error.seed().map(|seed| self.focused(seed));
        let focused = focused.filter(|it| it.transform(module.clone()).is_err());
        let mut reducer = Reducer { pipeline: self, focused, best: module.clone(), error };
        reducer.shrink();
        while reducer.error.seed().is_some() && reducer.sweep(Edit::Observe, 1) {
            reducer.shrink();
        }
        // Through text, so that what is stored is known to fail, and so that messages point into it.
        for text in [reducer.best.to_string(), without_unused_declarations(&reducer.best)] {
            if let Ok(module) = text.parse() {
                reducer.accepts(module);
            }
        }
        Some((reducer.best, reducer.error))
    }
}

impl Reducer<'_> {
    fn accepts(&mut self, candidate: Module) -> bool {
        if candidate.validate().is_err() {
            return false;
        }
        let pipeline = match &self.focused {
            Some(focused) if candidate.inst_count() > LARGE => focused,
            _ => self.pipeline,
        };
        match pipeline.transform(candidate.clone()) {
            Err(error) if signature(&error) == signature(&self.error) => {
                (self.best, self.error) = (candidate, error);
                true
            }
            _ => false,
        }
    }

    /// Tries an edit on each run of `chunk` instructions, from the last. Returns whether any held.
    fn sweep(&mut self, edit: Edit, chunk: usize) -> bool {
        let targets: Vec<Inst> =
            self.best.walk_all().filter(|&inst| edit.suits(&self.best, inst)).collect();
        let mut has_shrunk = false;
        for targets in targets.rchunks(chunk) {
            if targets.iter().all(|&inst| self.best.is_removed(inst)) {
                continue;
            }
            let mut candidate = self.best.clone();
            for &inst in targets.iter().rev() {
                edit.apply(&mut candidate, inst);
            }
            edits::drop_unused(&mut candidate);
            has_shrunk |=
                edits::weight(&candidate) < edits::weight(&self.best) && self.accepts(candidate);
        }
        has_shrunk
    }

    /// Halves the chunks until single instructions are tried, and starts again while that helps.
    fn shrink(&mut self) {
        let mut tidy = self.best.clone();
        edits::drop_unused(&mut tidy);
        self.accepts(tidy);
        let mut chunk = self.best.inst_count().next_power_of_two();
        loop {
            let edits = if chunk > 1 { Edit::IN_BULK } else { Edit::ALL };
            let mut has_shrunk = false;
            for &edit in edits {
                has_shrunk |= self.sweep(edit, chunk);
            }
            if chunk == 1 && !has_shrunk {
                return;
            }
            chunk = (chunk / 2).min(self.best.inst_count() / 2).max(1);
        }
    }
}
