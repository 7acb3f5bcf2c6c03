//! Text as editors save it.

use std::borrow::Cow;

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};

pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    shaderpass_runtime::limits::check_size(name, bytes.len())?;
    let fault = |message: &str, at: usize| {
        let place = Origin::Shader { start: at as u32, end: at as u32 + 1 };
        Diagnostic::new(message).at(Some(&Source::binary(name)), place, "")
    };
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] => {
            return Err(fault("this is a SPIR-V binary, not text", 0).note("give `--from spirv`"));
        }
        [0, 1..=127, ..] | [1..=127, 0, ..] => {
            return Err(fault("this looks like UTF-16 without a byte-order mark", 0)
                .note("save it as UTF-8"));
        }
        _ => {
            let text = str::from_utf8(bytes)
                .map_err(|it| fault("this is not UTF-8 text", it.valid_up_to()))?;
            return Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into());
        }
    };
    let ((pairs, odd), mut text, mut at) = (rest.as_chunks(), String::new(), 2);
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = decoded.map_err(|_| fault("this is not UTF-16 text", at))?;
        at += 2 * character.len_utf16();
        text.push(character);
    }
    if odd.is_empty() { Ok(text.into()) } else { Err(fault("this UTF-16 text is cut short", at)) }
}
