//! From a Vulkan shader to one that a browser accepts.

pub mod binding_change;
pub mod defer_returns;
pub mod immediates_to_uniform;
pub mod relax_vulkan_rules;
pub mod replace_vulkan_io;
pub mod require_webgpu;
pub mod split_binding_arrays;
pub mod spread_bindings;

use shaderpass::prelude::*;

use crate::*;

/// Turns a Vulkan shader into one whose WGSL a browser accepts, or names what WebGPU cannot do.
///
/// Every byte of a buffer stays in place. Where a resource goes depends on its own binding alone, so
/// two stages that are ported apart agree. The passes return what the host must change, and
/// `BindingChange::all` collects that from the report.
#[preset]
pub fn port_to_webgpu() -> PipelineBuilder {
    let uniform_inputs = [Builtin::WorkgroupId, Builtin::NumWorkgroups];
    Pipeline::builder()
        .pass(SelectEntryPoint::new())
        .pass(PassWorkgroupIdAsArgument::new().builtins(uniform_inputs))
        .pass(ReplaceVulkanIo::new())
        .pass(ImmediatesToUniform::new())
        .pass(SplitBindingArrays::new())
        .pass(SpreadBindings::new())
        .pass(RelaxVulkanRules::new())
        .pass(DeferReturns::new())
        .pass(MergeComponents::new())
        .pass(AlignUniformBuffers::new())
        .pass(ExpandGlslBuiltins::new())
        .pass(RequireWebgpu::new())
}
