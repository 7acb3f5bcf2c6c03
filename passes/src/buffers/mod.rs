//! Passes and pieces that change how buffers are declared and reached, for more than one target.

pub mod align_uniform_buffers;
pub mod parts;
pub mod remap_bindings;
pub mod retype;
pub mod separate_bindings;
pub mod split_buffer_accesses;
mod uniform_layout;
mod words;
