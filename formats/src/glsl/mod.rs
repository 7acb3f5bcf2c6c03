//! GLSL for Vulkan, desktop and ES: vertex, fragment and compute shaders.

mod read;

use shaderpass_runtime::ir::Stage;
use shaderpass_runtime::{Diagnostic, Module};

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
