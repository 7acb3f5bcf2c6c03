//! Passes for the languages that naga's writers print: GLSL and MSL.

pub mod address_buffers_by_word;
pub mod simplify_for_naga;
