//! A shader to read: its name, its format and its bytes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::arguments::{InputFormat, Reading};
use super::includes::IncludedFiles;
use super::messages::Warnings;
use super::trace::print_remarks;
use super::{Failure, files};
use crate::ir::Stage;
use crate::pipeline::PipelineBuilder;
use crate::{Diagnostic, Format, Includes, Module, Pipeline, ReadOptions};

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
    pub language: Language,
    pub bytes: Vec<u8>,
}

/// What the name of an input and `--from` say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Known(Format),
    /// Its `#pragma shader_stage` must give the stage.
    GlslOfAnyStage,
}

impl Reader {
    pub fn new(flags: &Reading) -> Self {
        Self { flags: flags.clone(), included: Mutex::default() }
    }

    /// For a command with one input. It refuses flags that the input's format would ignore.
    pub fn for_one(flags: &Reading, path: &Path) -> Result<Self, Failure> {
        let has_glsl_flags = !flags.defines.is_empty() || !flags.include_folders.is_empty();
        match language_of(path, flags.from) {
            Ok(Language::Known(format)) if has_glsl_flags && !matches!(format, Format::Glsl(_)) => {
                Err(Failure::usage(format!(
                    "-D and -I apply to GLSL, but {} is `{format}`",
                    name_of(path)
                )))
            }
            _ => Ok(Self::new(flags)),
        }
    }

    pub fn open<'a>(&'a self, path: &'a Path) -> Result<Input<'a>, Failure> {
        let (language, bytes) = (language_of(path, self.flags.from)?, files::read(path));
        if language == Language::GlslOfAnyStage && !bytes.as_deref().is_ok_and(may_name_its_stage) {
            return Err(Failure::usage(format!(
                "cannot tell the stage of {}; give --from vert, frag or comp, or add \
                 `#pragma shader_stage(...)`",
                description_of(path)
            )));
        }
        Ok(Input { reader: self, path, name: name_of(path), language, bytes: bytes? })
    }

    pub fn has_included(&self, path: &Path) -> bool {
        locked(&self.included).contains(&files::resolve(path))
    }
}

/// The one shader of a command, after its pipeline.
pub fn transformed(
    path: &Path,
    flags: &Reading,
    pipeline: &[String],
    warnings: &Warnings,
) -> Result<Module, Failure> {
    let steps = pipeline.iter().fold(Pipeline::builder(), PipelineBuilder::pass);
    let pipeline = steps.build().map_err(Failure::usage)?;
    let (module, diagnostics) = Reader::for_one(flags, path)?.open(path)?.parse()?;
    warnings.add_diagnostics(&diagnostics);
    let outcome = pipeline.transform_with_hook(module, |event, _| print_remarks(event, warnings));
    Ok(outcome.map_err(Failure::failed)?.0)
}

/// A module, and the reader's warnings.
type Parsed = (Module, Vec<Diagnostic>);

impl Input<'_> {
    pub fn parse(&self) -> Result<Parsed, Failure> {
        let outcome = match self.language {
            Language::Known(Format::Glsl(_)) | Language::GlslOfAnyStage => self.parse_glsl(),
            Language::Known(format) => {
                format.read_with(&self.name, &self.bytes, &ReadOptions::default())
            }
        };
        outcome.map_err(Failure::failed)
    }

    fn parse_glsl(&self) -> Result<Parsed, Diagnostic> {
        let flags = &self.reader.flags;
        let included = IncludedFiles::new(self.path, &self.name, &flags.include_folders);
        let included = Arc::new(Mutex::new(included));
        let finder = Arc::clone(&included);
        let mut options = ReadOptions::default();
        options.defines.clone_from(&flags.defines);
        options.includes = Some(Includes::new(move |path, from| locked(&finder).find(path, from)));
        let outcome = match self.language {
            Language::Known(format) => format.read_with(&self.name, &self.bytes, &options),
            Language::GlslOfAnyStage => read_glsl_of_any_stage(&self.name, &self.bytes, &options),
        };
        if has_directive(&self.bytes, "version") {
            locked(&self.reader.included).extend(locked(&included).resolved_paths().cloned());
        }
        outcome
    }
}

#[cfg(feature = "glsl")]
fn read_glsl_of_any_stage(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Parsed, Diagnostic> {
    crate::glsl::read_with(name, &Format::decode(name, bytes)?, options)
}

/// The error names the feature that is off.
#[cfg(not(feature = "glsl"))]
fn read_glsl_of_any_stage(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<Parsed, Diagnostic> {
    Format::Glsl(Stage::Compute).read_with(name, bytes, options)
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

fn may_name_its_stage(bytes: &[u8]) -> bool {
    has_directive(bytes, "pragma shader_stage") || has_directive(bytes, "include")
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
    match language_of(path, from) {
        Ok(Language::Known(Format::Glsl(_))) if own.is_none() => is_glsl(path),
        Ok(Language::Known(format)) => own == Some(format),
        Ok(Language::GlslOfAnyStage) => {
            let names_its_stage = |bytes: Vec<u8>| has_directive(&bytes, "pragma shader_stage");
            is_glsl(path) && files::read(path).is_ok_and(names_its_stage)
        }
        Err(_) => false,
    }
}

pub fn name_of(path: &Path) -> String {
    if files::is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn is_glsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glsl"))
}

/// [`name_of`], for the middle of a sentence.
fn description_of(path: &Path) -> String {
    if files::is_standard_stream(path) { "standard input".into() } else { name_of(path) }
}

fn language_of(path: &Path, from: Option<InputFormat>) -> Result<Language, Failure> {
    let format = match (from, Format::from_path(path)) {
        (Some(InputFormat::Wgsl), _) => Format::Wgsl,
        (Some(InputFormat::Spirv), _) => Format::Spirv,
        (Some(InputFormat::Ir), _) => Format::Ir,
        (Some(InputFormat::Vert), _) => Format::Glsl(Stage::Vertex),
        (Some(InputFormat::Frag), _) => Format::Glsl(Stage::Fragment),
        (Some(InputFormat::Comp), _) => Format::Glsl(Stage::Compute),
        (_, Some(format @ Format::Glsl(_))) | (None, Some(format)) => format,
        (None, None) if !is_glsl(path) => {
            return Err(Failure::usage(format!(
                "cannot tell the format of {}; give --from wgsl, spirv, vert, frag, comp or ir",
                description_of(path)
            )));
        }
        _ => return Ok(Language::GlslOfAnyStage),
    };
    Ok(Language::Known(format))
}
