//! The IR of shaderpass, with its text form and validator, and the framework that runs passes on it.
//!
//! Depend on the `shaderpass` crate, which re-exports all of this.

pub mod analysis;
mod arithmetic;
mod diagnostic;
pub mod eval;
#[doc(hidden)]
pub mod internals;
pub mod ir;
pub mod limits;
mod link;
pub mod pass;
pub mod pipeline;
mod printf;
mod reduce;
pub mod reflect;
pub mod rules;
mod sir;
mod validate;
pub mod verify;

#[doc(hidden)]
#[path = "generated.rs"]
pub mod __private;

pub use diagnostic::Diagnostic;
pub use ir::Module;
pub use pass::{Pass, PassError, PassResult};
pub use pipeline::Pipeline;
pub use rules::Rules;
pub use shaderpass_macros::{pass, preset};

/// Builds a [`Pipeline`] of typed passes, and refuses at compile time an order that their
/// declarations forbid.
///
/// Each step starts with `Type::new(`, or is `repeat(...)` around more steps. The result is that of
/// [`build`](pipeline::PipelineBuilder::build), since options are still checked at run time.
///
/// ```
/// # extern crate shaderpass_runtime as shaderpass;
/// use shaderpass::prelude::*;
///
/// #[pass]
/// fn prepare(_: &mut Module) {}
///
/// #[pass(after(Prepare))]
/// fn finish(_: &mut Module, #[option(default = 1)] effort: u32) {}
///
/// let pipeline = pipeline![Prepare::new(), Finish::new().effort(3)]?;
/// assert_eq!(pipeline.to_string(), "prepare, finish(effort=3)");
/// # Ok::<(), shaderpass::pipeline::BuildError>(())
/// ```
#[macro_export]
macro_rules! pipeline {
    ($($steps:tt)*) => {
        $crate::__private::checked_pipeline!($crate; $($steps)*)
    };
}

/// What a pass needs: `use shaderpass::prelude::*;`.
pub mod prelude {
    pub use crate::analysis::{
        Analysis, CallGraph, CountedLoops, Dominance, Uniformity, UniformityRule,
    };
    pub use crate::ir::*;
    pub use crate::pass::{OptionValue, Pass, PassError, PassResult};
    pub use crate::pipeline::{Pipeline, PipelineBuilder, Validation};
    pub use crate::rules::Rules;
    pub use crate::verify::{Verdict, Verifier};
    pub use crate::{pass, pipeline, preset, rules};
}
