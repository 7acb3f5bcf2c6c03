//! The passes after which the SPIR-V writer only prints.

use std::collections::BTreeMap;

use shaderpass_passes::*;
use shaderpass_runtime::pipeline::{PipelineBuilder, Validation};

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
    /// Whether the y of the position is negated.
    pub flip_y: bool,
    /// Whether a vertex entry point without a point size gets one of 1.0.
    pub point_size: bool,
    /// Whether the fragment depth is clamped to 0..1.
    pub clamp_frag_depth: bool,
    /// Whether the names of functions, values, structs and members are written.
    pub debug_names: bool,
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
            flip_y: false,
            point_size: false,
            clamp_frag_depth: false,
            debug_names: false,
            validation: Validation::default(),
        }
    }
}

/// The passes that [`write_with`](super::write_with) runs, on a copy of the module.
pub fn lowering(options: &WriteOptions) -> PipelineBuilder {
    let &WriteOptions { flip_y, point_size, clamp_frag_depth, .. } = options;
    let &WriteOptions {
        ref entry,
        ref overrides,
        clamp_indices,
        bound_loops,
        zero_workgroup_memory,
        ..
    } = options;
    let neutral = Neutral { entry, overrides, clamp_indices, bound_loops, zero_workgroup_memory };
    let mut steps = neutral.steps().pass(DeferDiscard::new()).pass(ShaderIoSpirv::new());
    if flip_y || point_size || clamp_frag_depth {
        steps = steps.pass(
            AdjustOutputs::new()
                .flip_y(flip_y)
                .point_size(point_size)
                .clamp_frag_depth(clamp_frag_depth),
        );
    }
    steps
        .pass(SpecializePointerArguments::new())
        .pass(SplitBufferAccesses::new())
        .pass(SplitUniformMatrices::new())
        .pass(ExpandSpirvBuiltins::new())
        .pass(SpillIndexedValues::new())
        .pass(WrapBuffersInBlocks::new())
        .validation(as_one_pass(options.validation))
}
