//! Texture types.

use std::fmt;

use crate::ir::keyword::keywords;
use crate::ir::{AccessMode, Scalar};

keywords! {
    /// The shape of a texture.
    Dimension {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        /// A texel buffer.
        Buffer = "buffer",
        /// An input attachment. Its coordinates are zero, which is the fragment's own texel.
        Attachment = "attachment",
    }
}

impl Dimension {
    /// The number of components in a coordinate.
    pub const fn coordinates(self) -> u32 {
        match self {
            Self::D1 | Self::Buffer => 1,
            Self::D2 | Self::Attachment => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}

/// How a format stores the numbers that a shader sees.
enum Encoding {
    Plain,
    Unorm,
    Snorm,
    /// The texture that is bound decides.
    Unknown,
}

macro_rules! texel_formats {
    ($($variant:ident = $name:literal, $scalar:ident, $channels:literal, $encoding:ident;)*) => {
        keywords! {
            /// The format of a storage texture. An unknown one is that of the texture that is bound.
            TexelFormat { $($variant = $name,)* }
        }

        impl TexelFormat {
            const fn columns(self) -> (Scalar, u32, Encoding) {
                match self {
                    $(Self::$variant => (Scalar::$scalar, $channels, Encoding::$encoding),)*
                }
            }
        }
    };
}

// The variant, the name, the type of a channel, the number of channels, and the encoding.
texel_formats! {
    R8Unorm = "r8unorm", F32, 1, Unorm;
    R8Snorm = "r8snorm", F32, 1, Snorm;
    R8Uint = "r8uint", U32, 1, Plain;
    R8Sint = "r8sint", I32, 1, Plain;
    R16Unorm = "r16unorm", F32, 1, Unorm;
    R16Snorm = "r16snorm", F32, 1, Snorm;
    R16Uint = "r16uint", U32, 1, Plain;
    R16Sint = "r16sint", I32, 1, Plain;
    R16Float = "r16float", F32, 1, Plain;
    Rg8Unorm = "rg8unorm", F32, 2, Unorm;
    Rg8Snorm = "rg8snorm", F32, 2, Snorm;
    Rg8Uint = "rg8uint", U32, 2, Plain;
    Rg8Sint = "rg8sint", I32, 2, Plain;
    R32Uint = "r32uint", U32, 1, Plain;
    R32Sint = "r32sint", I32, 1, Plain;
    R32Float = "r32float", F32, 1, Plain;
    Rg16Unorm = "rg16unorm", F32, 2, Unorm;
    Rg16Snorm = "rg16snorm", F32, 2, Snorm;
    Rg16Uint = "rg16uint", U32, 2, Plain;
    Rg16Sint = "rg16sint", I32, 2, Plain;
    Rg16Float = "rg16float", F32, 2, Plain;
    Rgba8Unorm = "rgba8unorm", F32, 4, Unorm;
    Rgba8Snorm = "rgba8snorm", F32, 4, Snorm;
    Rgba8Uint = "rgba8uint", U32, 4, Plain;
    Rgba8Sint = "rgba8sint", I32, 4, Plain;
    Bgra8Unorm = "bgra8unorm", F32, 4, Unorm;
    Rgb10a2Uint = "rgb10a2uint", U32, 4, Plain;
    Rgb10a2Unorm = "rgb10a2unorm", F32, 4, Unorm;
    Rg11b10Ufloat = "rg11b10ufloat", F32, 3, Plain;
    R64Uint = "r64uint", U64, 1, Plain;
    Rg32Uint = "rg32uint", U32, 2, Plain;
    Rg32Sint = "rg32sint", I32, 2, Plain;
    Rg32Float = "rg32float", F32, 2, Plain;
    Rgba16Unorm = "rgba16unorm", F32, 4, Unorm;
    Rgba16Snorm = "rgba16snorm", F32, 4, Snorm;
    Rgba16Uint = "rgba16uint", U32, 4, Plain;
    Rgba16Sint = "rgba16sint", I32, 4, Plain;
    Rgba16Float = "rgba16float", F32, 4, Plain;
    Rgba32Uint = "rgba32uint", U32, 4, Plain;
    Rgba32Sint = "rgba32sint", I32, 4, Plain;
    Rgba32Float = "rgba32float", F32, 4, Plain;
    R64Sint = "r64sint", I64, 1, Plain;
    UnknownFloat = "unknown_float", F32, 4, Unknown;
    UnknownSint = "unknown_sint", I32, 4, Unknown;
    UnknownUint = "unknown_uint", U32, 4, Unknown;
}

impl TexelFormat {
    /// The type of each channel, as a shader sees it.
    pub fn scalar(self) -> Scalar {
        self.columns().0
    }

    /// How many channels a texel keeps. An unknown format counts as four.
    pub fn channels(self) -> u32 {
        self.columns().1
    }

    /// Whether a channel is an integer that stands for 0 to 1.
    #[doc(hidden)]
    pub fn is_unorm(self) -> bool {
        matches!(self.columns().2, Encoding::Unorm)
    }

    /// Whether a channel is an integer that stands for -1 to 1.
    #[doc(hidden)]
    pub fn is_snorm(self) -> bool {
        matches!(self.columns().2, Encoding::Snorm)
    }

    /// Whether the shader leaves the format to the texture that is bound.
    #[doc(hidden)]
    pub fn is_unknown(self) -> bool {
        matches!(self.columns().2, Encoding::Unknown)
    }
}

/// What a texture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureClass {
    /// Colours with channels of this type.
    Sampled(Scalar),
    /// Depths.
    Depth,
    /// Texels that are read and written without a sampler.
    Storage(TexelFormat, AccessMode),
    /// A video frame.
    External,
}

/// A texture type. It displays as in the text form, which is WGSL where WGSL has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Texture {
    /// The shape.
    pub dimension: Dimension,
    /// What it holds.
    pub class: TextureClass,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
}

impl Texture {
    /// A texture with one layer and one sample.
    pub const fn new(dimension: Dimension, class: TextureClass) -> Self {
        Self { dimension, class, arrayed: false, multisampled: false }
    }

    /// Whether it has mip levels.
    pub const fn is_mipmapped(self) -> bool {
        matches!(self.class, TextureClass::Sampled(_) | TextureClass::Depth)
            && !self.multisampled
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Attachment)
    }

    /// The type of each channel.
    pub fn scalar(self) -> Scalar {
        match self.class {
            TextureClass::Sampled(scalar) => scalar,
            TextureClass::Storage(format, _) => format.scalar(),
            TextureClass::Depth | TextureClass::External => Scalar::F32,
        }
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let samples = if self.multisampled { "multisampled_" } else { "" };
        let layers = if self.arrayed { "_array" } else { "" };
        let shape = format_args!("{samples}{}{layers}", self.dimension);
        match self.class {
            TextureClass::Sampled(scalar) => write!(f, "texture_{shape}<{scalar}>"),
            TextureClass::Depth => write!(f, "texture_depth_{shape}"),
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{shape}<{format}, {access}>")
            }
            TextureClass::External => f.write_str("texture_external"),
        }
    }
}
