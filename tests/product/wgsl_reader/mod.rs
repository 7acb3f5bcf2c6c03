//! The WGSL reader, and `check`.
