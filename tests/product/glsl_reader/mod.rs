//! The GLSL reader.
