//! The part of a lowering that is the same for SPIR-V and HLSL.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use shaderpass_passes::*;
use shaderpass_runtime::pipeline::{BuildError, Pipeline, PipelineBuilder, Report, Validation};
use shaderpass_runtime::{Diagnostic, Module};

/// The options that both writers have.
pub struct Neutral<'a> {
    pub entry: &'a Option<String>,
    pub overrides: &'a BTreeMap<String, f64>,
    pub clamp_indices: bool,
    pub bound_loops: bool,
    pub zero_workgroup_memory: bool,
}

impl Neutral<'_> {
    /// These come early, so that the loops and indices of later passes pay for no checks.
    pub fn steps(&self) -> PipelineBuilder {
        let mut steps = Pipeline::builder()
            .pass(self.entry.iter().fold(SelectEntryPoint::new(), SelectEntryPoint::name))
            .pass(SubstituteOverrides::new().values(self.overrides.clone()));
        if self.clamp_indices {
            steps = steps.pass(ClampIndices::new());
        }
        steps = steps.pass(DefineArithmetic::new());
        if self.bound_loops {
            steps = steps.pass(BoundLoops::new());
        }
        if self.zero_workgroup_memory {
            steps = steps.pass(ZeroWorkgroupMemory::new());
        }
        steps
    }
}

/// A lowering counts as one pass.
pub fn as_one_pass(validation: Validation) -> Validation {
    if validation == Validation::Each { Validation::Ends } else { validation }
}

/// The passes for each choice of options. The pipeline for the defaults is kept, since building one
/// is a tenth of the work on a small shader.
pub struct Lowering<Options> {
    steps: fn(&Options) -> PipelineBuilder,
    usual: OnceLock<Result<Pipeline, BuildError>>,
}

impl<Options: Default + PartialEq> Lowering<Options> {
    pub const fn new(steps: fn(&Options) -> PipelineBuilder) -> Self {
        Self { steps, usual: OnceLock::new() }
    }

    pub fn run(&self, module: Module, options: &Options) -> Result<(Module, Report), Diagnostic> {
        let build = || (self.steps)(options).build();
        let pipeline =
            if *options == Options::default() { self.usual.get_or_init(build) } else { &build() };
        Ok(pipeline.as_ref().map_err(BuildError::clone)?.transform(module)?)
    }
}
