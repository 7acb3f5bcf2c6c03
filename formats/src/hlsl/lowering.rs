//! The passes after which the HLSL writer only prints.

use std::collections::BTreeMap;

use shaderpass_passes::*;
use shaderpass_runtime::ir::Binding;
use shaderpass_runtime::pipeline::{Pipeline, PipelineBuilder, Validation};

use crate::lowering::{Neutral, as_one_pass};

/// Options for [`write_with`](super::write_with).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The one entry point to write. By default, all are.
    pub entry: Option<String>,
    /// The value of each override, by its name or its `@id`. The others take their defaults.
    pub overrides: BTreeMap<String, f64>,
    /// Whether indices and loaded texels are kept in range. On by default.
    pub clamp_indices: bool,
    /// Whether workgroup memory is zeroed. On by default.
    pub zero_workgroup_memory: bool,
    /// Whether every loop is made to end. On by default.
    pub bound_loops: bool,
    /// The constant buffer of the immediates. By default, binding 0 of the group after the last.
    pub immediates: Option<Binding>,
    /// The constant buffer of the workgroup count. By default, binding 1 of that group.
    pub workgroup_count: Option<Binding>,
    /// The constant buffer of the first vertex and instance. By default, binding 2 of that group.
    pub first_indices: Option<Binding>,
    /// When the lowering validates. It counts as one pass, so only `All` validates after each step.
    pub validation: Validation,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            entry: None,
            overrides: BTreeMap::new(),
            clamp_indices: true,
            zero_workgroup_memory: true,
            bound_loops: true,
            immediates: None,
            workgroup_count: None,
            first_indices: None,
            validation: Validation::default(),
        }
    }
}

/// The passes that [`write_with`](super::write_with) runs, on a copy of the module.
pub fn lowering(options: &WriteOptions) -> PipelineBuilder {
    steps_before_promotion(options).pass(PromoteInitializers::new())
}

pub(super) fn steps_before_promotion(options: &WriteOptions) -> PipelineBuilder {
    let &WriteOptions {
        ref entry,
        ref overrides,
        clamp_indices,
        bound_loops,
        zero_workgroup_memory,
        ..
    } = options;
    let mut inputs = AdjustInputsHlsl::new();
    inputs = options.immediates.into_iter().fold(inputs, AdjustInputsHlsl::immediates);
    inputs = options.workgroup_count.into_iter().fold(inputs, AdjustInputsHlsl::workgroup_count);
    inputs = options.first_indices.into_iter().fold(inputs, AdjustInputsHlsl::first_indices);
    // These two see every entry point, so that the default bindings suit them all.
    Pipeline::builder()
        .pass(ShaderIoHlsl::new())
        .pass(inputs)
        .pass(
            Neutral { entry, overrides, clamp_indices, bound_loops, zero_workgroup_memory }.steps(),
        )
        .pass(SpecializePointerArguments::new())
        .pass(SplitBufferAccesses::new())
        .pass(AddressBuffersByByte::new())
        .pass(FlattenUniformBuffers::new())
        .pass(ExpandGlslBuiltins::new())
        .pass(ExpandHlslBuiltins::new())
        .pass(LiftContinues::new())
        .pass(WrapSignedArithmetic::new())
        .validation(as_one_pass(options.validation))
}
