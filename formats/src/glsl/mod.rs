//! GLSL, in the Vulkan dialect of versions 440 to 460.

mod refusals;
mod structs;
mod tokens;

use naga::front::glsl;
use shaderpass_runtime::ir::{Source, Stage};
use shaderpass_runtime::{Diagnostic, Module};

use crate::via_naga::{self, Dialect};

/// Reads and validates a GLSL shader of this stage.
pub fn read(source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    read_named("<glsl>", source, stage)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    via_naga::read(Source::text(name, text), text.len(), Dialect::Khronos, |source| {
        tokens::check_limits(text, source)?;
        let stage = via_naga::tables::STAGES.to_naga(stage);
        let stage = stage.ok_or_else(|| Diagnostic::new("GLSL cannot be read for this stage"))?;
        glsl::Frontend::default().parse(&stage.into(), text).map_err(|all| {
            let mut errors = all
                .errors
                .iter()
                .map(|error| (error.kind.to_string(), via_naga::origin(error.meta)));
            let (message, place) = errors.next().unwrap_or_default();
            let first = Diagnostic::new(message).at(Some(source), place, "");
            refusals::known_cause(text, source).unwrap_or_else(|| {
                errors.fold(first, |all, (message, place)| all.at(Some(source), place, &message))
            })
        })
    })
}
