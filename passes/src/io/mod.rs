//! Passes over the inputs and outputs of entry points.

pub mod adjust_inputs_hlsl;
pub mod adjust_outputs;
mod entry_wrapper;
pub mod merge_components;
pub mod shader_io_hlsl;
pub mod shader_io_spirv;
pub mod truncate_interstage_variables;
pub mod variables;
