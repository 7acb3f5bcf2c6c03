//! The target for the GLSL reader.
