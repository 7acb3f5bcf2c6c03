//! Reading WGSL.

use std::borrow::Cow;

use shaderpass_runtime::ir::{Origin, Source};
use shaderpass_runtime::limits::NESTING;
use shaderpass_runtime::{Diagnostic, Module};

use super::SUBGROUPS;
use crate::via_naga::nesting::{Gauge, Mark};
use crate::via_naga::{self, Dialect, wgsl_text::tokens};

/// Reads and validates WGSL.
pub fn read(source: &str) -> Result<Module, Diagnostic> {
    read_named("<wgsl>", source)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, source: &str) -> Result<Module, Diagnostic> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let for_naga = without_enable_subgroups(text);
    let mut module =
        via_naga::read(Source::text(name, text), text.len(), Dialect::Wgsl, |source| {
            check_nesting(text, source)?;
            naga::front::wgsl::parse_str(&for_naga).map_err(|error| {
                if error.notes().any(|note| note.contains("recursion limit")) {
                    let message =
                        "expressions, types or statements nest deeper than naga's limit of 199";
                    return Diagnostic::new(message).at(Some(source), Origin::Unknown, "");
                }
                let mut diagnostic = Diagnostic::new(error.message());
                for (span, label) in error.labels().filter(|(span, _)| span.is_defined()) {
                    diagnostic = diagnostic.at(Some(source), via_naga::origin(span), label);
                }
                if error.labels().all(|(span, _)| !span.is_defined()) {
                    diagnostic = diagnostic.at(Some(source), Origin::Unknown, "");
                }
                error.notes().fold(diagnostic, Diagnostic::note)
            })
        })?;
    if let Cow::Owned(_) = for_naga {
        module.enable_extension(SUBGROUPS);
    }
    Ok(module)
}

fn check_nesting(text: &str, source: &Source) -> Result<(), Diagnostic> {
    let mut gauge = Gauge::default();
    // Shorter text cannot reach a limit, and so costs no second look.
    tokens(text).take_while(|_| text.len() > NESTING).try_for_each(|(at, token)| {
        let mark = match token.as_bytes() {
            [b'(' | b'{'] => Mark::Open,
            [b'['] => {
                return gauge
                    .feed(Mark::Operator, source, at)
                    .and_then(|()| gauge.feed(Mark::Open, source, at));
            }
            [b')' | b'}' | b']'] => Mark::Close,
            [b';' | b','] => Mark::Separator,
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'.'] => {
                Mark::Operator
            }
            b"if" => Mark::If,
            b"else" => Mark::Else,
            _ => return Ok(()),
        };
        gauge.feed(mark, source, at)
    })
}

/// Overwrites the directive with spaces, so that every other position stays the same.
fn without_enable_subgroups(text: &str) -> Cow<'_, str> {
    let (mut result, mut words) = (Cow::Borrowed(text), tokens(text));
    while let Some(keyword @ (_, "enable" | "requires" | "diagnostic")) = words.next() {
        let mut directive = vec![keyword];
        while let Some(token) =
            directive.last().filter(|(_, last)| *last != ";").and_then(|_| words.next())
        {
            directive.push(token);
        }
        let is_name = |&&(_, token): &&(usize, &str)| ![",", ";", SUBGROUPS].contains(&token);
        let is_alone = directive[1..].iter().find(is_name).is_none();
        if keyword.1 != "enable" || !directive.iter().any(|&(_, token)| token == SUBGROUPS) {
            continue;
        }
        let mut previous = "";
        for (position, token) in directive {
            if is_alone || token == SUBGROUPS || (previous, token) == (SUBGROUPS, ",") {
                result
                    .to_mut()
                    .replace_range(position..position + token.len(), &" ".repeat(token.len()));
            }
            previous = token;
        }
    }
    result
}
