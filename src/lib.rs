//! Write shader compiler passes as plain Rust functions, and run them on WGSL, SPIR-V and GLSL.
//!
//! ```
//! use shaderpass::prelude::*;
//!
//! /// Rewrites `x > y` as `y < x`.
//! #[pass]
//! fn canonical_comparisons(module: &mut Module) {
//!     module.rewrite(|b, op: Binary| {
//!         (op.operator == BinaryOp::Gt).then(|| b.binary(BinaryOp::Lt, op.rhs, op.lhs))
//!     });
//! }
//!
//! let mut module = shaderpass::wgsl::read("fn is_lit(x: f32) -> bool { return x > 0.5; }")?;
//! let pipeline: Pipeline = "canonical_comparisons, promote_initializers".parse()?;
//! pipeline.run(&mut module)?;
//! assert!(shaderpass::wgsl::write(&module)?.contains("return 0.5 < x;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | write a pass | [`#[pass]`](macro@pass), [`rules!`], [`Module::rewrite`], [`ir::Builder`] |
//! | link a helper into a shader | [`Module::import`], [`Module::wrap_output`] |
//! | compose passes | [`Pipeline`], [`pipeline!`], [`passes`] |
//! | read and write shaders | [`Format`], or the module of each format |
//! | test a pass | [`testing`], [`verify`], [`Pipeline::reduce`] |
//! | run a shader | [`eval`] |
//! | build pipeline layouts | [`reflect`] |
//!
//! # Features
//!
//! `wgsl`, `spirv`, `glsl`, `hlsl`, `msl`, `glsl-out` and `cli` are on by default. `msl` and
//! `glsl-out` are the writers that need naga. A crate that only defines passes can turn them all
//! off, and then builds without the readers, the writers or clap. `wgsl-macro` adds
//! `wgsl!`, which builds the WGSL reader for the compiler too. `naga31` adds conversion to and from
//! naga's own IR. `serde`, which `cli` turns on, makes what passes return serializable. `linkme`
//! registers passes through linkme, not inventory.

#[cfg(feature = "cli")]
pub mod cli;
mod directive;
pub mod testing;

#[cfg(feature = "wgsl-macro")]
#[doc(hidden)]
#[path = "wgsl_macro.rs"]
pub mod __wgsl_macro;
#[cfg(feature = "wgsl-macro")]
#[doc(inline)]
pub use __shaderpass_wgsl as wgsl;

#[cfg(any(feature = "glsl-out", feature = "msl"))]
pub use shaderpass_formats::Slot;
#[cfg(feature = "glsl")]
pub use shaderpass_formats::glsl;
#[cfg(feature = "hlsl")]
pub use shaderpass_formats::hlsl;
#[cfg(feature = "msl")]
pub use shaderpass_formats::msl;
#[cfg(feature = "naga31")]
pub use shaderpass_formats::naga31;
#[cfg(feature = "spirv")]
pub use shaderpass_formats::spirv;
#[cfg(feature = "wgsl")]
pub use shaderpass_formats::wgsl;
pub use shaderpass_formats::{Format, Includes, ReadOptions};
#[doc(hidden)]
pub use shaderpass_runtime::__private;
pub use shaderpass_runtime::{
    Diagnostic, Module, Pass, PassError, PassResult, Pipeline, Rules, analysis, eval, ir, limits,
    pass, pipeline, preset, reflect, rules, verify,
};

/// The built-in passes.
pub mod passes {
    pub use shaderpass_passes::*;
}

/// What a pass needs, and the built-in passes: `use shaderpass::prelude::*;`.
pub mod prelude {
    pub use shaderpass_passes::*;
    pub use shaderpass_runtime::prelude::*;

    #[cfg(feature = "wgsl-macro")]
    pub use crate::__shaderpass_wgsl as wgsl;
}

/// Compiles and runs the Rust in the manual. `cargo test --workspace` turns `wgsl-macro` on.
#[cfg(doctest)]
#[cfg_attr(feature = "wgsl-macro", doc = include_str!("../README.md"))]
#[cfg_attr(feature = "wgsl-macro", doc = include_str!("../docs/rules.md"))]
#[doc = include_str!("../docs/ir.md")]
#[doc = include_str!("../docs/macro.md")]
#[doc = include_str!("../docs/pipelines.md")]
#[doc = include_str!("../docs/verifying.md")]
struct Manual;
