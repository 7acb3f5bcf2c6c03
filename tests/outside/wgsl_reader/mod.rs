//! The WGSL reader, against Tint.
