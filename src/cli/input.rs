//! A shader to read: its name, its format and its bytes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::arguments::{InputFormat, Reading};
use super::includes::IncludedFiles;
use super::{Failure, files};
use crate::ir::Stage;
use crate::{Diagnostic, Format, Includes, Module, ReadOptions};

/// Reads the inputs of one command, as its flags say.
pub struct Reader {
    flags: Reading,
    /// The files that whole shaders have included, resolved.
    included: Mutex<HashSet<PathBuf>>,
}

pub struct Input<'a> {
    reader: &'a Reader,
    path: &'a Path,
    /// What messages call it.
    pub name: String,
    pub format: Format,
    pub bytes: Vec<u8>,
}

impl Reader {
    pub fn new(flags: &Reading) -> Self {
        Self { flags: flags.clone(), included: Mutex::default() }
    }

    /// For a command with one input. It refuses flags that the input's format would ignore.
    pub fn for_one(flags: &Reading, path: &Path) -> Result<Self, Failure> {
        let has_glsl_flags = !flags.defines.is_empty() || !flags.include_folders.is_empty();
        match format_of(path, flags.from) {
            Ok(format) if has_glsl_flags && !matches!(format, Format::Glsl(_)) => {
                Err(Failure::usage(format!(
                    "-D and -I apply to GLSL, but {} is `{format}`",
                    name_of(path)
                )))
            }
            _ => Ok(Self::new(flags)),
        }
    }

    pub fn open<'a>(&'a self, path: &'a Path) -> Result<Input<'a>, Failure> {
        let format = format_of(path, self.flags.from)?;
        Ok(Input { reader: self, path, name: name_of(path), format, bytes: files::read(path)? })
    }

    pub fn has_included(&self, path: &Path) -> bool {
        locked(&self.included).contains(&files::resolve(path))
    }
}

impl Input<'_> {
    /// The module, and the reader's warnings.
    pub fn parse(&self) -> Result<(Module, Vec<Diagnostic>), Failure> {
        let outcome = match self.format {
            Format::Glsl(_) => self.parse_glsl(),
            format => format.read_with(&self.name, &self.bytes, &ReadOptions::default()),
        };
        outcome.map_err(Failure::failed)
    }

    fn parse_glsl(&self) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
        let flags = &self.reader.flags;
        let included = IncludedFiles::new(self.path, &self.name, &flags.include_folders);
        let included = Arc::new(Mutex::new(included));
        let finder = Arc::clone(&included);
        let mut options = ReadOptions::default();
        options.defines.clone_from(&flags.defines);
        options.includes = Some(Includes::new(move |path, from| locked(&finder).find(path, from)));
        let outcome = self.format.read_with(&self.name, &self.bytes, &options);
        if has_directive(&self.bytes, "version") {
            locked(&self.reader.included).extend(locked(&included).resolved_paths().cloned());
        }
        outcome
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a line of GLSL starts with `#` and these words.
fn has_directive(bytes: &[u8], words: &str) -> bool {
    let Ok(text) = Format::decode("", bytes) else { return false };
    let mut directives =
        text.split(['\n', '\r']).filter_map(|it| it.trim_start().strip_prefix('#'));
    directives.any(|line| line.split_whitespace().collect::<Vec<_>>().join(" ").starts_with(words))
}

/// Whether a file is GLSL without a `#version`, as those that are only included are.
pub fn is_part_of_a_shader(path: &Path) -> bool {
    let has_glsl_name = is_glsl(path) || matches!(Format::from_path(path), Some(Format::Glsl(_)));
    has_glsl_name
        && path.is_file()
        && files::read(path).is_ok_and(|bytes| !has_directive(&bytes, "version"))
}

/// Whether a file in a folder is an input.
pub fn is_shader(path: &Path, from: Option<InputFormat>) -> bool {
    let own = Format::from_path(path).filter(|it| it.can_read());
    match format_of(path, from) {
        Ok(Format::Glsl(_)) if own.is_none() => is_glsl(path),
        Ok(format) => own == Some(format),
        Err(_) => false,
    }
}

pub fn name_of(path: &Path) -> String {
    if files::is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn is_glsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glsl"))
}

fn format_of(path: &Path, from: Option<InputFormat>) -> Result<Format, Failure> {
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
