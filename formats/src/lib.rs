//! The shader readers and writers of shaderpass. This is the only crate that knows naga.
//!
//! Depend on the `shaderpass` crate, which re-exports them.

#[cfg(any(feature = "glsl", feature = "naga31", feature = "spirv", feature = "wgsl"))]
mod bridge;
mod encoding;
mod format;
#[cfg(feature = "glsl")]
pub mod glsl;
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(any(feature = "hlsl", feature = "spirv"))]
mod lowering;
#[cfg(feature = "naga31")]
pub mod naga31;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(any(feature = "hlsl", feature = "wgsl"))]
mod text;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use format::Format;
