//! The types of textures.

use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, Dim, ImageFormat, Op};

use super::Writer;

impl Writer<'_> {
    pub(super) fn image_type(&mut self, texture: Texture) -> u32 {
        let (Some(format), Some((dimension, capability))) = (format_of(texture), shape(texture))
        else {
            return self.asm.refuse(format_args!("the type `{texture}`"));
        };
        self.asm.require(capability);
        if let Some(capability) = format_capability(format) {
            self.asm.require(capability);
        }
        let is_storage = matches!(texture.class, TextureClass::Storage(..));
        if is_storage && texture.multisampled {
            self.asm.require(Cap::StorageImageMultisample);
            if texture.arrayed {
                self.asm.require(Cap::ImageMSArray);
            }
        }
        let operands = [
            self.ty(texture.scalar().into()),
            dimension as u32,
            (texture.class == TextureClass::Depth).into(),
            texture.arrayed.into(),
            texture.multisampled.into(),
            if is_read_without_sampler(texture) { 2 } else { 1 },
            format as u32,
        ];
        self.asm.unique(Op::TypeImage, None, &operands)
    }

    /// Declares that a texture is read or written in this way, if its format is not known.
    pub(super) fn require_formatless(&mut self, texture: Texture, access: AccessMode) {
        if !matches!(texture.class, TextureClass::Storage(..))
            || format_of(texture) != Some(ImageFormat::Unknown)
        {
            return;
        }
        if access.reads() {
            self.asm.require(Cap::StorageImageReadWithoutFormat);
        }
        if access.writes() {
            self.asm.require(Cap::StorageImageWriteWithoutFormat);
        }
    }
}

/// Whether a load is an `OpImageRead`, and not an `OpImageFetch`.
pub fn is_read_without_sampler(texture: Texture) -> bool {
    matches!(texture.class, TextureClass::Storage(..)) || texture.dimension == Dimension::Attachment
}

/// Whether Vulkan has atomics for the format of a texture.
pub fn takes_atomics(texture: Texture) -> bool {
    use ImageFormat::*;
    matches!(format_of(texture), Some(R32ui | R32i | R32f | R64ui | R64i))
}

fn shape(texture: Texture) -> Option<(Dim, Cap)> {
    let is_storage = matches!(texture.class, TextureClass::Storage(..));
    let either = |sampled, storage| if is_storage { storage } else { sampled };
    Some(match texture.dimension {
        Dimension::D1 => (Dim::Dim1D, either(Cap::Sampled1D, Cap::Image1D)),
        Dimension::D2 => (Dim::Dim2D, Cap::Shader),
        Dimension::D3 => (Dim::Dim3D, Cap::Shader),
        Dimension::Cube if texture.arrayed => {
            (Dim::DimCube, either(Cap::SampledCubeArray, Cap::ImageCubeArray))
        }
        Dimension::Cube => (Dim::DimCube, Cap::Shader),
        Dimension::Buffer => (Dim::DimBuffer, either(Cap::SampledBuffer, Cap::ImageBuffer)),
        Dimension::Attachment => (Dim::DimSubpassData, Cap::InputAttachment),
        _ => return None,
    })
}

fn format_of(texture: Texture) -> Option<ImageFormat> {
    match texture.class {
        TextureClass::Sampled(_) | TextureClass::Depth => Some(ImageFormat::Unknown),
        TextureClass::Storage(format, _) => image_format(format),
        _ => None,
    }
}

/// SPIR-V has no BGRA format, so that one is left to the texture that is bound.
pub fn image_format(format: TexelFormat) -> Option<ImageFormat> {
    Some(match format {
        TexelFormat::R8Unorm => ImageFormat::R8,
        TexelFormat::R8Snorm => ImageFormat::R8Snorm,
        TexelFormat::R8Uint => ImageFormat::R8ui,
        TexelFormat::R8Sint => ImageFormat::R8i,
        TexelFormat::R16Unorm => ImageFormat::R16,
        TexelFormat::R16Snorm => ImageFormat::R16Snorm,
        TexelFormat::R16Uint => ImageFormat::R16ui,
        TexelFormat::R16Sint => ImageFormat::R16i,
        TexelFormat::R16Float => ImageFormat::R16f,
        TexelFormat::Rg8Unorm => ImageFormat::Rg8,
        TexelFormat::Rg8Snorm => ImageFormat::Rg8Snorm,
        TexelFormat::Rg8Uint => ImageFormat::Rg8ui,
        TexelFormat::Rg8Sint => ImageFormat::Rg8i,
        TexelFormat::R32Uint => ImageFormat::R32ui,
        TexelFormat::R32Sint => ImageFormat::R32i,
        TexelFormat::R32Float => ImageFormat::R32f,
        TexelFormat::Rg16Unorm => ImageFormat::Rg16,
        TexelFormat::Rg16Snorm => ImageFormat::Rg16Snorm,
        TexelFormat::Rg16Uint => ImageFormat::Rg16ui,
        TexelFormat::Rg16Sint => ImageFormat::Rg16i,
        TexelFormat::Rg16Float => ImageFormat::Rg16f,
        TexelFormat::Rgba8Unorm => ImageFormat::Rgba8,
        TexelFormat::Rgba8Snorm => ImageFormat::Rgba8Snorm,
        TexelFormat::Rgba8Uint => ImageFormat::Rgba8ui,
        TexelFormat::Rgba8Sint => ImageFormat::Rgba8i,
        TexelFormat::Rgb10a2Uint => ImageFormat::Rgb10a2ui,
        TexelFormat::Rgb10a2Unorm => ImageFormat::Rgb10A2,
        TexelFormat::Rg11b10Ufloat => ImageFormat::R11fG11fB10f,
        TexelFormat::R64Uint => ImageFormat::R64ui,
        TexelFormat::Rg32Uint => ImageFormat::Rg32ui,
        TexelFormat::Rg32Sint => ImageFormat::Rg32i,
        TexelFormat::Rg32Float => ImageFormat::Rg32f,
        TexelFormat::Rgba16Unorm => ImageFormat::Rgba16,
        TexelFormat::Rgba16Snorm => ImageFormat::Rgba16Snorm,
        TexelFormat::Rgba16Uint => ImageFormat::Rgba16ui,
        TexelFormat::Rgba16Sint => ImageFormat::Rgba16i,
        TexelFormat::Rgba16Float => ImageFormat::Rgba16f,
        TexelFormat::Rgba32Uint => ImageFormat::Rgba32ui,
        TexelFormat::Rgba32Sint => ImageFormat::Rgba32i,
        TexelFormat::Rgba32Float => ImageFormat::Rgba32f,
        TexelFormat::R64Sint => ImageFormat::R64i,
        TexelFormat::Bgra8Unorm
        | TexelFormat::UnknownFloat
        | TexelFormat::UnknownSint
        | TexelFormat::UnknownUint => ImageFormat::Unknown,
        _ => return None,
    })
}

fn format_capability(format: ImageFormat) -> Option<Cap> {
    use ImageFormat::*;
    match format {
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i | Rgba8i
        | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => None,
        R64ui | R64i => Some(Cap::Int64ImageEXT),
        _ => Some(Cap::StorageImageExtendedFormats),
    }
}
