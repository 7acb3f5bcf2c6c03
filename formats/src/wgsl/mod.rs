//! WGSL.
//!
//! ```
//! # use shaderpass_formats::wgsl;
//! let module = wgsl::read("fn half(x: f32) -> f32 { let scale = 0.5; return (x * scale); }")?;
//! assert_eq!(
//!     wgsl::write(&module)?,
//!     "fn half(x: f32) -> f32 {\n    let scale = 0.5;\n    return x * scale;\n}\n",
//! );
//! # Ok::<(), shaderpass_runtime::Diagnostic>(())
//! ```

mod minify;
mod read;
mod write;

pub use read::{check, read, read_named, read_with};
pub use write::*;

/// The extension that browsers demand for subgroup functions, and that naga refuses to hear of.
const SUBGROUPS: &str = "subgroups";
