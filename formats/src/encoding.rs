//! Text as editors save it.

use std::borrow::Cow;

use shaderpass_runtime::Diagnostic;

/// UTF-8, or what a byte-order mark says. A bad byte becomes U+FFFD, which does no harm in a
/// comment, and which a reader refuses in code.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    shaderpass_runtime::limits::check_size(name, bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}
