//! Building the pipeline of a lowering only once.

use std::sync::OnceLock;

use shaderpass_runtime::pipeline::{BuildError, Pipeline, PipelineBuilder, Report};
use shaderpass_runtime::{Diagnostic, Module};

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
