//! The rows for reading GLSL.

use std::path::Path;

use crate::shaders::Shader;
use crate::stopwatch::Table;

pub fn measure(_table: &Table, _shaders: &[Shader], _scratch: &Path) {}
