//! Choosing a reader or a writer at run time.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use shaderpass_runtime::ir::{Origin, Source, Stage};
use shaderpass_runtime::{Diagnostic, Module};

use crate::ReadOptions;

/// A format of shader files. One whose cargo feature is off gives an error that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.wgsl`.
    Wgsl,
    /// `.spv`.
    Spirv,
    /// `.vert`, `.frag` or `.comp`. A GLSL file holds one stage, and does not say which.
    Glsl(Stage),
    /// `.hlsl`, which is only written.
    Hlsl,
    /// `.sir`, the text form of the IR.
    Ir,
    /// `.metal`, which is only written.
    Msl,
}

impl Format {
    /// The format that a file's extension stands for, in any case. `name.frag.glsl` counts as
    /// `name.frag`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extension) = name.strip_suffix(".glsl").unwrap_or(&name).rsplit_once('.')?;
        Some(match extension {
            "vert" => Self::Glsl(Stage::Vertex),
            "frag" => Self::Glsl(Stage::Fragment),
            "comp" => Self::Glsl(Stage::Compute),
            _ if name.ends_with(".glsl") => return None,
            "wgsl" => Self::Wgsl,
            "spv" => Self::Spirv,
            "hlsl" => Self::Hlsl,
            "metal" => Self::Msl,
            "sir" => Self::Ir,
            _ => return None,
        })
    }

    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Spirv => "spv",
            Self::Glsl(Stage::Vertex) => "vert",
            Self::Glsl(Stage::Fragment) => "frag",
            Self::Glsl(_) => "comp",
            Self::Hlsl => "hlsl",
            Self::Msl => "metal",
            Self::Ir => "sir",
        }
    }

    /// The text of a file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
        crate::encoding::decode(name, bytes)
    }

    /// Reads and validates a shader. `name` is what messages call it.
    pub fn read(self, name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
        match self {
            Self::Hlsl | Self::Msl => Err(Diagnostic::new(format!(
                "there is no reader for `{self}`"
            ))
            .at(Some(&Source::binary(name)), Origin::Unknown, "")),
            Self::Ir => Module::parse_named(name, &Self::decode(name, bytes)?),
            #[cfg(feature = "wgsl")]
            Self::Wgsl => crate::wgsl::read_named(name, &Self::decode(name, bytes)?),
            #[cfg(feature = "spirv")]
            Self::Spirv => crate::spirv::read_named(name, bytes),
            #[cfg(feature = "glsl")]
            Self::Glsl(stage) => crate::glsl::read_named(name, &Self::decode(name, bytes)?, stage),
            #[allow(unreachable_patterns, reason = "reached only where a feature is off")]
            _ => Err(self.lacks_feature()),
        }
    }

    /// [`read`](Self::read), with options. It also returns the reader's warnings.
    #[allow(unused_variables, reason = "only some features have a reader with options")]
    pub fn read_with(
        self,
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
    ) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
        match self {
            #[cfg(feature = "wgsl")]
            Self::Wgsl => crate::wgsl::read_with(name, &Self::decode(name, bytes)?, options),
            #[cfg(feature = "spirv")]
            Self::Spirv => crate::spirv::read_with(name, bytes, options),
            #[cfg(feature = "glsl")]
            Self::Glsl(stage) => {
                let options = ReadOptions { stage: Some(stage), ..options.clone() };
                crate::glsl::read_with(name, &Self::decode(name, bytes)?, &options)
            }
            _ => Ok((self.read(name, bytes)?, Vec::new())),
        }
    }

    /// Whether there is a reader for this format.
    pub fn can_read(self) -> bool {
        !matches!(self, Self::Hlsl | Self::Msl)
    }

    /// Whether there is a writer for this format.
    pub fn can_write(self) -> bool {
        !matches!(self, Self::Glsl(_)) || cfg!(feature = "glsl-out")
    }

    /// Writes a module with the writer's default options.
    pub fn write(self, module: &Module) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::Ir => Ok(module.to_string().into_bytes()),
            #[cfg(feature = "wgsl")]
            Self::Wgsl => crate::wgsl::write(module).map(String::into_bytes),
            #[cfg(feature = "spirv")]
            Self::Spirv => crate::spirv::write(module).map(|words| crate::spirv::to_bytes(&words)),
            #[cfg(feature = "hlsl")]
            Self::Hlsl => crate::hlsl::write(module).map(String::into_bytes),
            #[cfg(feature = "msl")]
            Self::Msl => crate::msl::write(module).map(String::into_bytes),
            #[cfg(feature = "glsl-out")]
            Self::Glsl(stage) => {
                let options =
                    crate::glsl::WriteOptions { stage: Some(stage), ..Default::default() };
                Ok(crate::glsl::write_with(module, &options)?.text.into_bytes())
            }
            #[cfg(not(feature = "glsl-out"))]
            Self::Glsl(_) => Err(Diagnostic::new("writing `glsl` needs the feature `glsl-out`")),
            #[allow(unreachable_patterns, reason = "reached only where a feature is off")]
            _ => Err(self.lacks_feature()),
        }
    }

    fn lacks_feature(self) -> Diagnostic {
        Diagnostic::new(format!("this program was built without shaderpass's feature `{self}`"))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wgsl => "wgsl",
            Self::Spirv => "spirv",
            Self::Glsl(_) => "glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
            Self::Ir => "ir",
        })
    }
}
