//! The shader readers and writers of shaderpass. This is the only crate that knows naga.
//!
//! Depend on the `shaderpass` crate, which re-exports them.

mod encoding;
mod format;
#[cfg(feature = "glsl")]
pub mod glsl;
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(any(feature = "hlsl", feature = "spirv"))]
mod kept_lowering;
#[cfg(any(feature = "glsl-out", feature = "hlsl", feature = "msl", feature = "spirv"))]
mod lowering;
#[cfg(feature = "msl")]
pub mod msl;
#[cfg(feature = "naga31")]
pub mod naga31;
#[cfg(any(feature = "glsl-out", feature = "msl", feature = "wgsl"))]
mod position;
#[cfg(any(feature = "hlsl", feature = "wgsl"))]
mod print;
mod read_options;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(any(feature = "glsl", feature = "wgsl"))]
mod strings;
#[cfg(any(feature = "glsl-out", feature = "msl", feature = "naga31"))]
mod via_naga;
#[cfg(any(feature = "glsl", feature = "spirv"))]
#[cfg_attr(
    not(all(feature = "glsl", feature = "spirv")),
    allow(dead_code, unused_imports, reason = "neither reader needs all of it")
)]
mod vulkan;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use format::Format;
pub use read_options::{Includes, ReadOptions};
#[cfg(any(feature = "glsl-out", feature = "msl"))]
pub use via_naga::slots::Slot;
