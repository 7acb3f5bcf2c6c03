//! Facts about a module, computed on demand and kept until it changes.

mod call_graph;
mod counted_loops;
mod dominance;
mod input_copies;
mod output_slice;
mod uniformity;

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use call_graph::CallGraph;
pub use counted_loops::{CountedLoop, CountedLoops};
pub use dominance::Dominance;
pub use input_copies::{InputCopy, SetOnce};
pub use output_slice::OutputSlice;
pub use uniformity::{Uniformity, UniformityRule, UniformityViolation};

use crate::ir::{Module, Revision};

/// Facts computed from a module. A pass gets one by taking a reference to it as a parameter.
///
/// ```
/// # extern crate shaderpass_runtime as shaderpass;
/// use shaderpass::prelude::*;
///
/// struct LoopCount(usize);
///
/// impl Analysis for LoopCount {
///     fn compute(module: &Module) -> Self {
///         Self(module.find_all::<Loop>().len())
///     }
/// }
///
/// #[pass]
/// fn count_loops(module: &mut Module, loops: &LoopCount) {
///     module.count("loops", loops.0 as u64);
/// }
/// # assert_eq!(Module::new().analysis::<LoopCount>().0, 0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an analysis",
    label = "a pass's reference parameters are analyses",
    note = "take an option by value, or implement `Analysis` for `{Self}`"
)]
pub trait Analysis: Send + Sync + Sized + 'static {
    /// Computes the facts. It may ask the module for other analyses.
    fn compute(module: &Module) -> Self;

    /// [`Module::analysis`], by this trait alone, so that an unsupported type gives a short message.
    #[doc(hidden)]
    fn __cached(module: &Module) -> Arc<Self> {
        module.analysis()
    }
}

type Entries = Vec<(Revision, Arc<dyn Any + Send + Sync>)>;

/// Boxed, so that the compiler knows that nothing in a borrowed module changes, and need not read
/// it again after each write.
#[derive(Default)]
pub(crate) struct Cache(Box<Mutex<Entries>>);

impl Cache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self(Box::new(Mutex::new(self.entries().clone())))
    }
}

impl Module {
    /// An analysis of the module as it is now. It is computed once for each revision.
    pub fn analysis<A: Analysis>(&self) -> Arc<A> {
        let now = self.revision();
        let cached = {
            let mut entries = self.cache.entries();
            entries.retain(|&(revision, _)| revision == now);
            entries.iter().find_map(|(_, entry)| Arc::clone(entry).downcast().ok())
        };
        cached.unwrap_or_else(|| {
            let fresh = Arc::new(A::compute(self));
            self.cache.entries().push((now, fresh.clone()));
            fresh
        })
    }
}
