//! Why naga refuses GLSL, where its own message does not say, and the way round it.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{PreprocessorError, TokenValue};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};

use super::tokens::{place_of, tokens};

pub fn known_cause(text: &str, source: &Source) -> Option<Diagnostic> {
    preprocessor_fault(text, source).or_else(|| {
        let what = "naga, which reads GLSL for us, does not support a combined image sampler";
        let cure =
            "declare a `texture2D t` and a `sampler s` or the like, and sample `sampler2D(t, s)`";
        Some(Diagnostic::new(what).at(Some(source), combined_sampler(text)?, "").note(cure))
    })
}

/// The common faults of the preprocessor, which naga reports by a code and often without a place.
fn preprocessor_fault(text: &str, source: &Source) -> Option<Diagnostic> {
    let mut read = 0;
    let (error, location) = Preprocessor::new(text)
        .find_map(|item| item.map(|token| read = token.location.end as usize).err())?;
    let word = text.get(location.start as usize..location.end as usize)?;
    let fault = |message: &str| Diagnostic::new(message).at(Some(source), place_of(location), "");
    Some(match error {
        PreprocessorError::UnknownDirective if word == "include" => {
            fault("naga, which reads GLSL for us, does not support `#include`")
                .note("run `glslc -E` on it first, or compile it to SPIR-V")
        }
        PreprocessorError::UnknownDirective => fault(&format!("there is no directive `#{word}`")),
        PreprocessorError::ErrorDirective => fault("the preprocessor reached an `#error`"),
        PreprocessorError::UnexpectedCharacter => {
            let (start, stray) = stray_character(text, read)?;
            let place =
                Origin::Shader { start: start as u32, end: (start + stray.len_utf8()) as u32 };
            let message =
                format!("GLSL allows the character U+{:04X} only in a comment", stray as u32);
            Diagnostic::new(message).at(Some(source), place, "")
        }
        _ => return None,
    })
}

/// The first character from `start` on that is neither GLSL's nor in a comment.
fn stray_character(text: &str, mut start: usize) -> Option<(usize, char)> {
    loop {
        let rest = text.get(start..)?;
        let next = rest.chars().next()?;
        start += match rest.get(..2) {
            Some("//") => rest.find(['\n', '\r'])?,
            Some("/*") => rest[2..].find("*/")? + 4,
            _ if next.is_ascii_whitespace() => 1,
            _ if next.is_ascii_graphic() && !"\"'$@`".contains(next) => 1,
            _ => return Some((start, next)),
        };
    }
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
        (TokenValue::Ident(word), TokenValue::Ident(_)) if is_combined(word) => {
            Some(place_of(ty.location))
        }
        _ => None,
    })
}
