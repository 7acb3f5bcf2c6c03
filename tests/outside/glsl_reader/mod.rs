//! The GLSL reader, against glslang.
