//! Passes over the inputs and outputs of entry points.

mod entry_wrapper;
pub mod shader_io_spirv;
pub mod truncate_interstage_variables;
