//! Passes that give a shader WGSL's guarantees on targets that lack them.

pub mod bound_loops;
pub mod clamp_indices;
pub mod define_arithmetic;
pub mod range;
pub mod zero_workgroup_memory;
