//! The `wgsl!` macro of shaderpass. Depend on the `shaderpass` crate, with its feature `wgsl-macro`.
