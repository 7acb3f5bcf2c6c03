//! Passes in order: building a pipeline, running it, and what comes of a run.

mod builder;
mod report;
mod run;
mod text;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use builder::{BuildError, IntoSteps, PipelineBuilder};
pub use report::{PassRecord, Report};
pub use run::Event;

use crate::ir::keywords;
use crate::pass::wrapper::AnyPass;
use crate::pass::{Pass, Registry};
use crate::verify::Verifier;

keywords! {
    /// When a pipeline validates the module. What passes declare is checked in any case.
    #[derive(Default)]
    Validation {
        /// Never.
        Off = "off",
        /// Before the first pass and after the last.
        Ends = "ends",
        /// Also after each pass that changed something.
        #[default]
        Each = "each",
        /// Also after each step of a writer's lowering, and each pass that another pass calls.
        All = "all",
    }
}

/// How many rounds `repeat` may take unless it says otherwise.
const DEFAULT_ROUNDS: u32 = 32;

#[derive(Clone)]
enum Step {
    Pass(Arc<dyn AnyPass>),
    Repeat(Vec<Step>, u32),
}

/// Passes in an order that their declarations allow. It can be run any number of times, from any
/// thread.
///
/// It parses from pipeline text and displays as it. The alternate form, `{:#}`, qualifies every
/// name and gives every option, and so means the same in any program that has these passes.
///
/// ```
/// # extern crate shaderpass_runtime as shaderpass;
/// use shaderpass::prelude::*;
///
/// #[pass]
/// fn add_flags(module: &mut Module, #[option(default = 1)] count: u32) {
///     for _ in 0..count {
///         module.add_global("flag", AddressSpace::Private, Type::BOOL);
///     }
/// }
///
/// let pipeline = Pipeline::builder().pass("add-flags").pass(AddFlags::new().count(2)).build()?;
/// assert_eq!(pipeline.to_string(), "add_flags, add_flags(count=2)");
/// let mut module = Module::new();
/// pipeline.run(&mut module)?;
/// assert_eq!(module.globals().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Pipeline {
    steps: Vec<Step>,
    validation: Validation,
    limit: Option<usize>,
    verifier: Option<Verifier>,
}

impl Pipeline {
    /// Starts an empty pipeline.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// Whether the pass `P` is among its steps.
    #[doc(hidden)]
    pub fn has_pass<P: Pass>(&self) -> bool {
        let mut passes = Vec::new();
        builder::flatten(&self.steps, false, &mut passes);
        passes.iter().any(|pass| pass.id == P::__ID)
    }

    /// The same pipeline, verifying with one seed alone.
    pub(crate) fn focused(&self, seed: u64) -> Self {
        Self { verifier: self.verifier.map(|verifier| verifier.seed(seed).runs(1)), ..self.clone() }
    }
}

impl FromStr for Pipeline {
    type Err = BuildError;

    fn from_str(text: &str) -> Result<Self, BuildError> {
        Self::builder().pass(text).build()
    }
}

fn write_steps(f: &mut fmt::Formatter<'_>, steps: &[Step]) -> fmt::Result {
    for (index, step) in steps.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        match step {
            Step::Pass(pass) => write_pass(f, &**pass)?,
            Step::Repeat(body, rounds) => {
                f.write_str("repeat(")?;
                write_steps(f, body)?;
                if *rounds != DEFAULT_ROUNDS || f.alternate() {
                    write!(f, ", max={rounds}")?;
                }
                f.write_str(")")?;
            }
        }
    }
    Ok(())
}

pub(crate) fn write_pass(f: &mut fmt::Formatter<'_>, pass: &dyn AnyPass) -> fmt::Result {
    let info = pass.info();
    let found = Registry::global().find(info.name()).ok().and_then(|entry| entry.pass_info());
    if found.is_some_and(|found| found.id == info.id) && !f.alternate() {
        f.write_str(info.name())?;
    } else {
        f.write_str(&info.declaration.qualified_name())?;
    }
    let given = info.options.iter().zip(pass.settings());
    let options: Vec<_> = given
        .filter(|(option, setting)| f.alternate() || *setting != option.default())
        .filter_map(|(option, setting)| Some(format!("{}={}", option.name(), setting?)))
        .collect();
    if options.is_empty() { Ok(()) } else { write!(f, "({})", options.join(", ")) }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_steps(f, &self.steps)
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pipeline({self})")
    }
}
