//! The row for many rules.

use crate::shaders::Shader;
use crate::stopwatch::Table;

pub fn measure(_table: &Table, _shaders: &[Shader]) {}
