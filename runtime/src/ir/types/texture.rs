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
    }
}

impl Dimension {
    /// The number of components in a coordinate.
    pub const fn coordinates(self) -> u32 {
        match self {
            Self::D1 => 1,
            Self::D2 => 2,
            Self::D3 | Self::Cube => 3,
        }
    }
}

keywords! {
    /// The format of a storage texture.
    TexelFormat {
        R8Unorm = "r8unorm",
        R8Snorm = "r8snorm",
        R8Uint = "r8uint",
        R8Sint = "r8sint",
        R16Unorm = "r16unorm",
        R16Snorm = "r16snorm",
        R16Uint = "r16uint",
        R16Sint = "r16sint",
        R16Float = "r16float",
        Rg8Unorm = "rg8unorm",
        Rg8Snorm = "rg8snorm",
        Rg8Uint = "rg8uint",
        Rg8Sint = "rg8sint",
        R32Uint = "r32uint",
        R32Sint = "r32sint",
        R32Float = "r32float",
        Rg16Unorm = "rg16unorm",
        Rg16Snorm = "rg16snorm",
        Rg16Uint = "rg16uint",
        Rg16Sint = "rg16sint",
        Rg16Float = "rg16float",
        Rgba8Unorm = "rgba8unorm",
        Rgba8Snorm = "rgba8snorm",
        Rgba8Uint = "rgba8uint",
        Rgba8Sint = "rgba8sint",
        Bgra8Unorm = "bgra8unorm",
        Rgb10a2Uint = "rgb10a2uint",
        Rgb10a2Unorm = "rgb10a2unorm",
        Rg11b10Ufloat = "rg11b10ufloat",
        R64Uint = "r64uint",
        Rg32Uint = "rg32uint",
        Rg32Sint = "rg32sint",
        Rg32Float = "rg32float",
        Rgba16Unorm = "rgba16unorm",
        Rgba16Snorm = "rgba16snorm",
        Rgba16Uint = "rgba16uint",
        Rgba16Sint = "rgba16sint",
        Rgba16Float = "rgba16float",
        Rgba32Uint = "rgba32uint",
        Rgba32Sint = "rgba32sint",
        Rgba32Float = "rgba32float",
    }
}

impl TexelFormat {
    /// The type of each channel, as a shader sees it.
    pub fn scalar(self) -> Scalar {
        match self.name() {
            "r64uint" => Scalar::U64,
            name if name.ends_with("uint") => Scalar::U32,
            name if name.ends_with("sint") => Scalar::I32,
            _ => Scalar::F32,
        }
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

/// A texture type. It displays as WGSL.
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
        matches!(self.class, TextureClass::Sampled(_) | TextureClass::Depth) && !self.multisampled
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
