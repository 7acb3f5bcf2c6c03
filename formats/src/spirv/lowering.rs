//! The passes after which the SPIR-V writer only prints.

use shaderpass_passes::*;
use shaderpass_runtime::pipeline::PipelineBuilder;

use crate::lowering::{as_one_pass, write_options};

write_options! {
    /// Whether the y of the position is negated.
    pub flip_y: bool,
    /// Whether a vertex entry point without a point size gets one of 1.0.
    pub point_size: bool,
    /// Whether the fragment depth is clamped to 0..1.
    pub clamp_frag_depth: bool,
    /// Whether the names of functions, values, structs and members are written.
    pub debug_names: bool,
    /// Whether the file and the line that each instruction came from are written.
    pub debug_lines: bool,
    /// Whether the overrides that `overrides` does not set become specialization constants.
    pub keep_overrides: bool,
    /// Whether the lowered module is optimized, and written in as few words as can be: local
    /// variables become `OpPhi`, and a texture and the sampler at its binding one variable.
    pub optimize: bool,
}

/// The passes that [`write_with`](super::write_with) runs, on a copy of the module.
pub fn lowering(options: &WriteOptions) -> PipelineBuilder {
    let &WriteOptions { flip_y, point_size, clamp_frag_depth, keep_overrides, .. } = options;
    let mut steps = if keep_overrides {
        let substitution = SubstituteOverrides::new().keep_others(true);
        options.shared_steps(substitution).pass(PrepareSpecConstants::new())
    } else {
        options.shared_steps(SubstituteOverrides::new())
    };
    steps = steps.pass(DeferDiscard::new()).pass(ShaderIoSpirv::new());
    if flip_y || point_size || clamp_frag_depth {
        steps = steps.pass(
            AdjustOutputs::new()
                .flip_y(flip_y)
                .point_size(point_size)
                .clamp_frag_depth(clamp_frag_depth),
        );
    }
    if options.optimize {
        steps = steps.pass(optimize());
    }
    steps
        .pass(SpecializePointerArguments::new())
        .pass(SplitBufferAccesses::new())
        .pass(AlignUniformBuffers::new())
        .pass(SplitUniformMatrices::new())
        .pass(ExpandSpirvBuiltins::new())
        .pass(SpillIndexedValues::new())
        .pass(WrapBuffersInBlocks::new())
        .validation(as_one_pass(options.validation))
}
