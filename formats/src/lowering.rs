//! The part of a lowering that is the same for SPIR-V and HLSL.

use std::collections::BTreeMap;

use shaderpass_passes::*;
use shaderpass_runtime::pipeline::{Pipeline, PipelineBuilder, Report, Validation};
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

pub fn lower(module: Module, steps: PipelineBuilder) -> Result<(Module, Report), Diagnostic> {
    Ok(steps.build()?.transform(module)?)
}
