//! The passes that come with shaderpass. They use the same `#[pass]` and the same API as any other.
//!
//! Depend on the `shaderpass` crate, which re-exports them as `shaderpass::passes`.

mod buffers;
mod expansions;
mod hlsl;
mod instrument;
mod io;
mod naga;
mod optimize;
mod safety;
mod specialize;
mod spirv;
mod webgpu;
mod wgsl;
mod workarounds;

pub use buffers::align_uniform_buffers::{AlignUniformBuffers, align_uniform_buffers};
pub use buffers::remap_bindings::{RemapBindings, remap_bindings};
pub use buffers::separate_bindings::{MovedResource, SeparateBindings, separate_bindings};
pub use buffers::split_buffer_accesses::{SplitBufferAccesses, split_buffer_accesses};
pub use hlsl::address_buffers_by_byte::{AddressBuffersByByte, address_buffers_by_byte};
pub use hlsl::expand_hlsl_builtins::{ExpandHlslBuiltins, expand_hlsl_builtins};
pub use hlsl::flatten_uniform_buffers::{FlattenUniformBuffers, flatten_uniform_buffers};
pub use hlsl::lift_continues::{LiftContinues, lift_continues};
pub use hlsl::promote_initializers::{PromoteInitializers, promote_initializers};
pub use hlsl::wrap_signed_arithmetic::{WrapSignedArithmetic, wrap_signed_arithmetic};
pub use instrument::check_nan::{CheckNan, NanSite, NanSites, check_nan};
pub use instrument::count_coverage::{CountCoverage, CoverageMap, count_coverage};
pub use instrument::printf_to_buffer::{PrintfSites, PrintfToBuffer, Printout, printf_to_buffer};
pub use io::adjust_inputs_hlsl::{AdjustInputsHlsl, HostBuffers, adjust_inputs_hlsl};
pub use io::adjust_outputs::{AdjustOutputs, adjust_outputs};
pub use io::merge_components::{MergeComponents, merge_components};
pub use io::shader_io_hlsl::{ShaderIoHlsl, shader_io_hlsl};
pub use io::shader_io_spirv::{IoLayout, ShaderIoSpirv, shader_io_spirv};
pub use io::truncate_interstage_variables::{TruncateInterstageVariables, fragment_locations};
pub use naga::address_buffers_by_word::{AddressBuffersByWord, address_buffers_by_word};
pub use naga::simplify_for_naga::{SimplifyForNaga, simplify_for_naga};
pub use optimize::eliminate_common_subexpressions::{
    EliminateCommonSubexpressions, eliminate_common_subexpressions,
};
pub use optimize::eliminate_dead_code::{EliminateDeadCode, eliminate_dead_code};
pub use optimize::fold_constants::{FoldConstants, fold_constants};
pub use optimize::forward_stores::{ForwardStores, forward_stores};
pub use optimize::inline_functions::{InlineFunctions, inline_functions};
pub use optimize::optimize;
pub use optimize::pass_by_value::{PassByValue, pass_by_value};
pub use optimize::unroll_loops::{UnrollLoops, unroll_loops};
pub use safety::bound_loops::{BoundLoops, bound_loops};
pub use safety::clamp_indices::{ClampIndices, clamp_indices};
pub use safety::define_arithmetic::{DefineArithmetic, define_arithmetic};
pub use safety::zero_workgroup_memory::{ZeroWorkgroupMemory, zero_workgroup_memory};
pub use specialize::fold_overrides::{FoldOverrides, fold_overrides};
pub use specialize::select_entry_point::{SelectEntryPoint, select_entry_point};
pub use specialize::specialize_pointer_arguments::{
    SpecializePointerArguments, specialize_pointer_arguments,
};
pub use specialize::substitute_overrides::{SubstituteOverrides, substitute_overrides};
pub use spirv::defer_discard::{DeferDiscard, defer_discard};
pub use spirv::expand_spirv_builtins::{ExpandSpirvBuiltins, expand_spirv_builtins};
pub use spirv::prepare_spec_constants::{PrepareSpecConstants, prepare_spec_constants};
pub use spirv::spill_indexed_values::{SpillIndexedValues, spill_indexed_values};
pub use spirv::split_uniform_matrices::{SplitUniformMatrices, split_uniform_matrices};
pub use spirv::wrap_buffers_in_blocks::{WrapBuffersInBlocks, wrap_buffers_in_blocks};
pub use webgpu::binding_change::BindingChange;
pub use webgpu::defer_returns::{DeferReturns, defer_returns};
pub use webgpu::immediates_to_uniform::{ImmediatesToUniform, immediates_to_uniform};
pub use webgpu::port_to_webgpu;
pub use webgpu::relax_vulkan_rules::{RelaxVulkanRules, relax_vulkan_rules};
pub use webgpu::replace_vulkan_io::{ReplaceVulkanIo, replace_vulkan_io};
pub use webgpu::require_webgpu::{RequireWebgpu, require_webgpu};
pub use webgpu::split_binding_arrays::{SplitBindingArrays, split_binding_arrays};
pub use webgpu::spread_bindings::{SpreadBindings, spread_bindings};
pub use wgsl::expand_glsl_builtins::{ExpandGlslBuiltins, expand_glsl_builtins};
#[doc(hidden)]
pub use wgsl::queries as __queries;
pub use workarounds::pass_matrix_by_pointer::{PassMatrixByPointer, pass_matrix_by_pointer};
pub use workarounds::pass_workgroup_id_as_argument::{
    PassWorkgroupIdAsArgument, pass_workgroup_id_as_argument,
};
