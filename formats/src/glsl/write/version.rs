//! The versions of GLSL that can be written.

use std::str::FromStr;

use naga::back::glsl;
use shaderpass_runtime::Diagnostic;

/// A version of GLSL. It parses from `300es`, `310es` or `320es`, or from `330` to `460`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Version(pub(super) glsl::Version);

impl Version {
    /// Whether it is from before gathers, functions of bits and per-sample shading.
    pub(super) fn is_old(self) -> bool {
        matches!(self.0, glsl::Version::Embedded { version: 300, .. } | glsl::Version::Desktop(330))
    }

    pub(super) fn is_es(self) -> bool {
        matches!(self.0, glsl::Version::Embedded { .. })
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(glsl::Version::new_gles(310))
    }
}

impl FromStr for Version {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let digits = text.strip_suffix("es");
        match (digits.unwrap_or(text).trim_end().parse(), digits) {
            // WebGL 2 is this version, with a few more rules.
            (Ok(300), Some(_)) => {
                Ok(Self(glsl::Version::Embedded { version: 300, is_webgl: true }))
            }
            (Ok(number @ (310 | 320)), Some(_)) => Ok(Self(glsl::Version::new_gles(number))),
            (Ok(number @ (330 | 400..=460)), None) if number % 10 == 0 => {
                Ok(Self(glsl::Version::Desktop(number)))
            }
            _ => Err(Diagnostic::new("expected 300es, 310es, 320es, 330, or 400 to 460")),
        }
    }
}
