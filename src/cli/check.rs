//! `shaderpass check`.

use std::path::Path;

use super::arguments::{Check, InputFormat, Reading};
use super::input::{self, Reader};
use super::messages::{self, Warnings};
use super::search::Search;
use super::{Failure, files, parallel};
use crate::{Diagnostic, Format};

pub fn run(arguments: &Check) -> Result<(), Failure> {
    if let [only] = &arguments.inputs[..]
        && !only.is_dir()
    {
        return check(only, arguments);
    }
    let search = Search::of(&arguments.inputs, Some(InputFormat::Wgsl), None);
    parallel::require_shaders(&search, &arguments.inputs, " whose name ends in .wgsl")?;
    let reader = Reader::new(&Reading::default());
    let tally = parallel::each(&search, &reader, arguments.jobs, |index| {
        check(&search.found[index].path, arguments)
    });
    let summary = tally.summary("accepted");
    if tally.failed > 0 {
        return Err(Failure::failed(summary));
    }
    messages::success("done", summary);
    Ok(())
}

fn check(path: &Path, arguments: &Check) -> Result<(), Failure> {
    let name = input::name_of(path);
    if let Some(language) = other_language(path) {
        return Err(Failure::failed(format!(
            "{name} is {language}, and a browser takes only WGSL\n  \
             = `run` translates a shader to WGSL, which can then be checked"
        )));
    }
    let diagnostics = verdict(&name, &files::read(path)?).map_err(Failure::failed)?;
    let warnings = Warnings::new(arguments.deny_warnings);
    warnings.add_diagnostics(&diagnostics);
    warnings.check(&name)
}

/// A file whose name stands for no language is taken for WGSL.
fn other_language(path: &Path) -> Option<&'static str> {
    match Format::from_path(path) {
        Some(Format::Spirv) => Some("SPIR-V"),
        Some(Format::Glsl(_)) => Some("GLSL"),
        Some(Format::Hlsl) => Some("HLSL"),
        Some(Format::Ir) => Some("IR"),
        _ if input::is_glsl(path) => Some("GLSL"),
        _ => None,
    }
}

#[cfg(feature = "wgsl")]
fn verdict(name: &str, bytes: &[u8]) -> Result<Vec<Diagnostic>, Diagnostic> {
    crate::wgsl::check(name, &Format::decode(name, bytes)?)
}

/// The error names the feature that is off.
#[cfg(not(feature = "wgsl"))]
fn verdict(name: &str, bytes: &[u8]) -> Result<Vec<Diagnostic>, Diagnostic> {
    Format::Wgsl.read(name, bytes).map(|_| Vec::new())
}
