//! GLSL, in the Vulkan dialect of versions 440 to 460.

use naga::front::glsl;
use pp_rs::pp::Preprocessor;
use pp_rs::token::{Punct, Token, TokenValue};
use shaderpass_runtime::ir::{Origin, Source, Stage};
use shaderpass_runtime::limits::MACRO_TOKENS;
use shaderpass_runtime::{Diagnostic, Module};

use crate::bridge::nesting::{Gauge, Mark};
use crate::bridge::{self, Dialect};

/// Reads and validates a GLSL shader of this stage.
pub fn read(source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    read_named("<glsl>", source, stage)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, source: &str, stage: Stage) -> Result<Module, Diagnostic> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    bridge::read(Source::text(name, text), text.len(), Dialect::Khronos, |source| {
        check_limits(text, source)?;
        let stage = bridge::tables::STAGES.to_naga(stage);
        let stage = stage.ok_or_else(|| Diagnostic::new("GLSL cannot be read for this stage"))?;
        glsl::Frontend::default().parse(&stage.into(), text).map_err(|all| {
            let mut errors =
                all.errors.iter().map(|error| (error.kind.to_string(), bridge::origin(error.meta)));
            let (message, place) = errors.next().unwrap_or_default();
            let first = Diagnostic::new(message).at(Some(source), place, "");
            let all = errors.fold(first, |all, (message, place)| all.at(Some(source), place, &message));
            combined_sampler(text).map_or(all, |place| {
                Diagnostic::new("naga, which reads GLSL for us, does not support a combined image sampler")
                    .at(Some(source), place, "")
                    .note("declare a `texture2D t` and a `sampler s` or the like, and sample `sampler2D(t, s)`")
            })
        })
    })
}

/// The tokens that naga will see, up to any error, which is naga's to report.
fn tokens(text: &str) -> impl Iterator<Item = Token> {
    Preprocessor::new(text).map_while(Result::ok)
}

fn place_of(token: &Token) -> Origin {
    Origin::Shader { start: token.location.start, end: token.location.end }
}

fn check_limits(text: &str, source: &Source) -> Result<(), Diagnostic> {
    use Punct::*;
    let mut gauge = Gauge::default();
    for (count, token) in tokens(text).enumerate() {
        if count > text.len() + MACRO_TOKENS {
            let message = format!("macros add more tokens than the limit of {MACRO_TOKENS}");
            return Err(Diagnostic::new(message).at(Some(source), place_of(&token), ""));
        }
        let marks: &[_] = match &token.value {
            TokenValue::Punct(LeftParen | LeftBrace) => &[Mark::Open],
            TokenValue::Punct(LeftBracket) => &[Mark::Operator, Mark::Open],
            TokenValue::Punct(RightParen | RightBrace | RightBracket) => &[Mark::Close],
            TokenValue::Punct(Semicolon | Comma) => &[Mark::Separator],
            TokenValue::Punct(Colon) => &[],
            TokenValue::Punct(_) => &[Mark::Operator],
            TokenValue::Ident(word) if word == "if" => &[Mark::If],
            TokenValue::Ident(word) if word == "else" => &[Mark::Else],
            _ => &[],
        };
        marks
            .iter()
            .try_for_each(|&mark| gauge.feed(mark, source, token.location.start as usize))?;
    }
    Ok(())
}

/// The first declaration such as `uniform sampler2D colours`.
fn combined_sampler(text: &str) -> Option<Origin> {
    let is_combined = |word: &str| {
        let shape = word.trim_start_matches(['i', 'u']).strip_prefix("sampler");
        shape.is_some_and(|shape| {
            ["1D", "2D", "3D", "Cube", "Buffer"].iter().any(|it| shape.starts_with(it))
        })
    };
    tokens(text).zip(tokens(text).skip(1)).find_map(|(ty, name)| match (&ty.value, name.value) {
        (TokenValue::Ident(word), TokenValue::Ident(_)) if is_combined(word) => Some(place_of(&ty)),
        _ => None,
    })
}
