//! The passes after which the HLSL writer only prints.

use shaderpass_passes::*;
use shaderpass_runtime::ir::Binding;
use shaderpass_runtime::pipeline::{Pipeline, PipelineBuilder};

use crate::lowering::{as_one_pass, write_options};

write_options! {
    /// The constant buffer of the immediates. By default, binding 0 of the group after the last.
    pub immediates: Option<Binding>,
    /// The constant buffer of the workgroup count. By default, binding 1 of that group.
    pub workgroup_count: Option<Binding>,
    /// The constant buffer of the first vertex and instance. By default, binding 2 of that group.
    pub first_indices: Option<Binding>,
}

/// The passes that [`write_with`](super::write_with) runs, on a copy of the module.
pub fn lowering(options: &WriteOptions) -> PipelineBuilder {
    steps_before_promotion(options).pass(PromoteInitializers::new())
}

pub(super) fn steps_before_promotion(options: &WriteOptions) -> PipelineBuilder {
    let mut inputs = AdjustInputsHlsl::new();
    if let Some(at) = options.immediates {
        inputs = inputs.immediates(at);
    }
    if let Some(at) = options.workgroup_count {
        inputs = inputs.workgroup_count(at);
    }
    if let Some(at) = options.first_indices {
        inputs = inputs.first_indices(at);
    }
    // The first steps see every entry point, so that the bindings that they choose suit them all.
    Pipeline::builder()
        .pass(MergeComponents::new())
        .pass(SeparateBindings::new().registers(true))
        .pass(ShaderIoHlsl::new())
        .pass(inputs)
        .pass(options.shared_steps(SubstituteOverrides::new()))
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
