//! Passes and pieces that change how buffers are declared and reached, for more than one target.

pub mod parts;
pub mod remap_bindings;
pub mod retype;
pub mod split_buffer_accesses;
