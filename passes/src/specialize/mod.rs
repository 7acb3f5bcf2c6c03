//! Passes that make one variant of a shader.

pub mod fold_overrides;
pub mod select_entry_point;
pub mod specialize_pointer_arguments;
pub mod substitute_overrides;
