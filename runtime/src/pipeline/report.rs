//! What comes of running a pipeline.

use std::any::Any;
use std::fmt;
use std::time::Duration;

use crate::pass::{Pass, PassInfo, Remark};
use crate::verify::Verdict;

/// What each pass of a run did.
#[derive(Debug, Default)]
pub struct Report {
    pub(super) passes: Vec<PassRecord>,
    pub(super) was_cut_short: bool,
}

impl Report {
    /// Each run of a pass, in order. A pass in a `repeat` has one for each round.
    pub fn passes(&self) -> &[PassRecord] {
        &self.passes
    }

    /// Whether any pass changed the module.
    pub fn changed(&self) -> bool {
        self.passes.iter().any(|record| record.changed)
    }

    /// Whether the [limit](super::PipelineBuilder::limit) kept a pass from running.
    pub fn was_cut_short(&self) -> bool {
        self.was_cut_short
    }

    /// The remarks of all passes, and their warnings.
    pub fn remarks(&self) -> impl Iterator<Item = &Remark> {
        self.passes.iter().flat_map(|record| &record.remarks)
    }

    /// The [warnings](crate::Module::warn) of all passes.
    pub fn warnings(&self) -> impl Iterator<Item = &Remark> {
        self.remarks().filter(|remark| remark.is_warning())
    }

    /// What the pass `P` returned, the last time that it ran.
    pub fn result<P: Pass>(&self) -> Option<&P::Output> {
        self.passes.iter().rfind(|record| record.info.id == P::__ID)?.output.downcast_ref()
    }
}

/// What one run of one pass did.
#[non_exhaustive]
pub struct PassRecord {
    /// The pass.
    pub info: &'static PassInfo,
    /// Whether it changed the module.
    pub changed: bool,
    /// How long its body took.
    pub time: Duration,
    /// How long validation, verifying and its declared checks took.
    pub check_time: Duration,
    /// Its remarks and warnings.
    pub remarks: Vec<Remark>,
    /// What it counted, in the order of first mention.
    pub counters: Vec<(String, u64)>,
    /// What came of verifying it, if the pipeline verifies and it changed the module.
    pub verdict: Option<Verdict>,
    pub(super) output: Box<dyn Any + Send + Sync>,
}

impl PassRecord {
    /// What the pass returned, if that is `Serialize` and not `()`.
    #[doc(hidden)]
    pub fn result_as_json(&self) -> Option<Result<crate::pass::json::Json, String>> {
        (self.info.to_json)(&*self.output)
    }
}

impl fmt::Debug for PassRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PassRecord")
            .field("name", &self.info.name())
            .field("changed", &self.changed)
            .field("remarks", &self.remarks)
            .field("counters", &self.counters)
            .field("verdict", &self.verdict)
            .finish_non_exhaustive()
    }
}
