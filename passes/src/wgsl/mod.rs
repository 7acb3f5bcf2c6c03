//! Passes that bring a module within what WGSL can say.

pub mod expand_glsl_builtins;
pub mod queries;
mod subgroups;
