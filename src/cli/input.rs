//! A shader to read: its name, its format and its bytes.

use std::path::Path;

use super::arguments::InputFormat;
use super::{Failure, files};
use crate::ir::Stage;
use crate::{Format, Module};

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn open(path: &Path, from: Option<InputFormat>) -> Result<Self, Failure> {
        let (name, format) = (name_of(path), format_of(path, from)?);
        Ok(Self { name, format, bytes: files::read(path)? })
    }

    pub fn parse(&self) -> Result<Module, Failure> {
        self.format.read(&self.name, &self.bytes).map_err(Failure::failed)
    }
}

fn name_of(path: &Path) -> String {
    if files::is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn is_glsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glsl"))
}

pub fn format_of(path: &Path, from: Option<InputFormat>) -> Result<Format, Failure> {
    let name =
        if files::is_standard_stream(path) { "standard input".into() } else { name_of(path) };
    match (from, Format::from_path(path)) {
        (Some(InputFormat::Wgsl), _) => Ok(Format::Wgsl),
        (Some(InputFormat::Spirv), _) => Ok(Format::Spirv),
        (Some(InputFormat::Ir), _) => Ok(Format::Ir),
        (Some(InputFormat::Vert), _) => Ok(Format::Glsl(Stage::Vertex)),
        (Some(InputFormat::Frag), _) => Ok(Format::Glsl(Stage::Fragment)),
        (Some(InputFormat::Comp), _) => Ok(Format::Glsl(Stage::Compute)),
        (_, Some(format @ Format::Glsl(_))) | (None, Some(format)) => Ok(format),
        (None, None) if !is_glsl(path) => Err(Failure::usage(format!(
            "cannot tell the format of {name}; give --from wgsl, spirv, vert, frag, comp or ir"
        ))),
        _ => Err(Failure::usage(format!(
            "cannot tell the stage of {name}; give --from vert, frag or comp"
        ))),
    }
}
