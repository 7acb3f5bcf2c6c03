//! The SPIR-V reader.
