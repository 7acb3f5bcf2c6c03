//! The target for the SPIR-V reader.
