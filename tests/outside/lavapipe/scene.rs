//! All that a host gives to a pipeline, as plain data.

use ash::vk;

#[derive(Default)]
pub struct Scene {
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Vec<u8>,
    /// The id and the bits of each specialization constant that is set.
    pub constants: Vec<(u32, u32)>,
    /// Whether the driver makes an access out of range harmless.
    pub is_robust: bool,
}

pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
    pub kind: vk::DescriptorType,
    /// One, unless it is an array.
    pub elements: Vec<Memory>,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sampling {
    Nearest,
    Linear,
    Comparing,
}

#[derive(Clone)]
pub struct Memory {
    /// For an image: level by level, and in each level layer by layer.
    pub bytes: Vec<u8>,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Buffer,
    TexelBuffer(vk::Format),
    Image(Image),
}

#[derive(Clone, Copy)]
pub struct Image {
    pub view: vk::ImageViewType,
    pub format: vk::Format,
    /// The texels along each axis that it has.
    pub side: u32,
    pub layers: u32,
    pub levels: u32,
    /// Vulkan cannot copy to such an image, so its first 16 bytes fill it.
    pub is_multisampled: bool,
}

impl Image {
    pub fn flat(format: vk::Format, side: u32) -> Self {
        let view = vk::ImageViewType::TYPE_2D;
        Self { view, format, side, layers: 1, levels: 1, is_multisampled: false }
    }

    pub fn kind(&self) -> vk::ImageType {
        match self.view {
            vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_1D_ARRAY => vk::ImageType::TYPE_1D,
            vk::ImageViewType::TYPE_3D => vk::ImageType::TYPE_3D,
            _ => vk::ImageType::TYPE_2D,
        }
    }

    pub fn extent(&self, level: u32) -> vk::Extent3D {
        let side = self.side >> level;
        match self.kind() {
            vk::ImageType::TYPE_1D => vk::Extent3D { width: side, height: 1, depth: 1 },
            vk::ImageType::TYPE_2D => vk::Extent3D { width: side, height: side, depth: 1 },
            _ => vk::Extent3D { width: side, height: side, depth: side },
        }
    }

    pub fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    /// How many texels the levels before this one hold.
    pub fn texels_before(&self, level: u32) -> usize {
        let extents = (0..level).map(|level| self.extent(level));
        extents.map(|it| (it.width * it.height * it.depth * self.layers) as usize).sum()
    }
}

/// An entry point of a module.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub code: &'a [u32],
    pub name: &'a str,
}

/// One draw call. With no fragment stage, the vertices are points and are not rasterized.
pub struct Drawing<'a> {
    pub stages: Vec<(vk::ShaderStageFlags, Entry<'a>)>,
    pub vertices: u32,
    pub first_instance: u32,
    /// Each is a location, a format of 16 bytes and the data of all vertices.
    pub attributes: Vec<(u32, vk::Format, Vec<u8>)>,
    /// The width and height of the targets.
    pub side: u32,
    /// The format of the target at each location, of 16 bytes.
    pub targets: Vec<vk::Format>,
}
