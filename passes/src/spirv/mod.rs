//! Passes that bring a module within Vulkan's rules for SPIR-V.

pub mod defer_discard;
pub mod expand_spirv_builtins;
mod interpolants;
pub mod prepare_spec_constants;
pub mod spill_indexed_values;
pub mod split_uniform_matrices;
pub mod wrap_buffers_in_blocks;
