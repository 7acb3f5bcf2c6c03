//! The target for the WGSL reader.
