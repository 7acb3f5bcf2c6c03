//! The SPIR-V reader, against the untouched originals.
