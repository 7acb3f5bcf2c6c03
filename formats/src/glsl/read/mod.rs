//! The GLSL reader.
//!
//! `preprocess` feeds tokens to `parse`, which builds a flat syntax tree of the whole shader. `lower`
//! walks that once, and checks types as it builds the IR, with the language's tables from `resolve`.
//! Where the specification leaves a result open, the reader gives glslang's.

mod depth;
mod fault;
mod lex;
mod lower;
mod names;
mod number;
mod parse;
mod preprocess;
mod resolve;
mod syntax;
mod token;

use shaderpass_runtime::ir::{Severity, Stage};
use shaderpass_runtime::{Diagnostic, Module, limits};

use self::fault::{Fault, Result, Span};
use self::lower::Lowered;
use self::preprocess::Preprocessor;
use crate::ReadOptions;

pub fn read(
    name: &str,
    text: &str,
    options: &ReadOptions,
) -> std::result::Result<(Module, Vec<Diagnostic>), Diagnostic> {
    limits::check_size(name, text.len())?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let stage = options.stage.or_else(|| stage_of_name(name));
    let mut tokens = Preprocessor::new(name, text, stage, options);
    let Lowered { emit, entry, warnings: later } = match translate(&mut tokens, text.len()) {
        Ok(lowered) => lowered,
        Err(fault) => return Err(tokens.explain(fault).render(&tokens.source)),
    };
    let mut warnings = Vec::new();
    for warning in tokens.warnings.into_vec().into_iter().chain(later.into_vec()) {
        warnings.push(warning.render(&tokens.source).with_severity(Severity::Warning));
    }
    Ok((emit.finish(&[entry], tokens.source)?, warnings))
}

fn translate(tokens: &mut Preprocessor<'_>, text_bytes: usize) -> Result<Lowered> {
    tokens.define_options()?;
    let syntax = parse::parse(tokens, text_bytes)?;
    let Some(stage) = tokens.settings.stage else {
        let cure =
            "end its name in `.vert`, `.frag` or `.comp`, or add `#pragma shader_stage(...)`";
        return Err(Fault::new(Span::default(), "the stage of the shader is not known").note(cure));
    };
    if tokens.settings.version.is_none() {
        let message = "the shader has no `#version`, and is read as version 460";
        tokens.warnings.push(Fault::new(Span::default(), message));
    }
    lower::lower(&syntax, &tokens.names, tokens.settings, stage)
}

/// Of `name.frag` or `name.frag.glsl`.
fn stage_of_name(name: &str) -> Option<Stage> {
    let name = name.to_ascii_lowercase();
    match name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?.1 {
        "vert" => Some(Stage::Vertex),
        "frag" => Some(Stage::Fragment),
        "comp" => Some(Stage::Compute),
        _ => None,
    }
}
