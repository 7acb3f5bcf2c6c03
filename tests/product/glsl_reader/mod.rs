//! The GLSL reader. `tests/outside/glsl_reader` compares its results with glslang's.

mod errors;
mod files;
mod language;
mod limits;

use shaderpass::{Diagnostic, Includes, Module, ReadOptions, glsl};

/// Reads the first of some files, which may include the others.
fn read_files(files: &[(&str, &str)]) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
    let owned: Vec<_> =
        files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
    let mut options = ReadOptions::default();
    options.includes = Some(Includes::new(move |path, _| {
        owned.iter().find(|(name, _)| name == path).cloned().ok_or("there is no such file".into())
    }));
    glsl::read_with(files[0].0, files[0].1, &options)
}

/// Reads a shader whose second line is the start of `text`.
fn read(name: &str, text: &str) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
    read_files(&[(name, &format!("#version 450\n{text}"))])
}
