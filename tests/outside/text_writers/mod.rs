//! The WGSL and HLSL of each builtin and layout.
