//! GLSL: vertex, fragment and compute shaders. It is read as Vulkan has it, and with the feature
//! `glsl-out` it is written for OpenGL, OpenGL ES and WebGL 2.

mod read;
#[cfg(feature = "glsl-out")]
mod write;

use shaderpass_runtime::ir::Stage;
use shaderpass_runtime::{Diagnostic, Module};

#[cfg(feature = "glsl-out")]
pub use write::{Output, Version, WriteOptions, write_with};

use crate::ReadOptions;

/// Reads and validates a GLSL shader of this stage.
pub fn read(source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    read_named("<glsl>", source, stage)
}

/// [`read()`], with the name that messages call the shader.
pub fn read_named(name: &str, source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    let options = ReadOptions { stage: Some(stage), ..ReadOptions::default() };
    read_with(name, source, &options).map(|(module, _)| module)
}

/// [`read_named`], with macros and includes. It also returns the warnings.
///
/// ```
/// # extern crate shaderpass_formats as shaderpass;
/// use shaderpass::{Includes, ReadOptions, glsl};
///
/// let mut options = ReadOptions::default();
/// options.defines.push(("SIZE".into(), "64".into()));
/// options.includes = Some(Includes::new(|path, _from| match path {
///     "size.h" => Ok((path.into(), "layout(local_size_x = SIZE) in;".into())),
///     _ => Err("there is no such file".into()),
/// }));
/// let source = "#version 450\n#include \"size.h\"\nvoid main() {}";
/// let (module, warnings) = glsl::read_with("empty.comp", source, &options).unwrap();
/// assert!(module.to_string().contains("@workgroup_size(64u, 1u, 1u)"));
/// assert!(warnings.is_empty());
/// ```
pub fn read_with(
    name: &str,
    source: &str,
    options: &ReadOptions,
) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
    read::read(name, source, options)
}
