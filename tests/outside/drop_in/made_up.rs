//! Buffers, textures and push constants that fit a module's declarations, filled with seeded numbers.

use std::collections::BTreeMap;

use ash::vk::{self, DescriptorType};
use spv::{Dim, ImageFormat, StorageClass};

use super::Host;
use super::declarations::{Declarations, ImageType, Kind, Number, Type};
use super::layout::{Place, Resource};
use super::random::Random;
use crate::lavapipe::scene::{Descriptor, Image, Memory, Sampling, Scene, Shape};

/// The width and height of the frame, and of images that are read at a pixel's place.
pub const SIDE: u32 = 16;

/// The limits of lavapipe.
const SETS: u32 = 8;
const PUSHED_BYTES: usize = 256;

/// Why a shader cannot be given inputs.
pub type Obstacle = &'static str;

/// The scalars in a memory, by their byte offsets.
pub type Scalars = Vec<(u32, Number)>;

pub struct MadeUp {
    pub scene: Scene,
    /// For each element of each descriptor: its name and its scalars, if a shader can write it.
    pub writable: Vec<Option<(String, Scalars)>>,
}

pub fn make_up(module: &Declarations, host: &Host) -> Result<MadeUp, Obstacle> {
    let mut scene =
        Scene { constants: host.constants.clone(), is_robust: true, ..Scene::default() };
    let compared = module.compared();
    let mut bound = BTreeMap::new();
    for variable in &module.variables {
        let Some(resource) = module.resource(variable) else { continue };
        let Place::Bound { set, binding } = resource.place else {
            scene.push_constants = fill(&module.scalars(resource.ty, 0), &mut Random::new(7));
            if scene.push_constants.len() > PUSHED_BYTES {
                return Err("have too many push constants to run");
            }
            scene.push_constants.resize(PUSHED_BYTES, 0);
            continue;
        };
        if set >= SETS {
            return Err("have too many sets to run");
        }
        let is_compared = compared.contains(&variable.id);
        let sampling = if is_compared { Sampling::Comparing } else { Sampling::Linear };
        let (kind, element) = describe(module, &resource, is_compared)?;
        let mut random = Random::new(u64::from(set) << 32 | u64::from(binding));
        let mut elements = Vec::new();
        for _ in 0..resource.count.unwrap_or(8) {
            let mut bytes = fill(&element.scalars, &mut random);
            if host.has_zeroed_buffers && matches!(element.shape, Shape::Buffer) {
                bytes.fill(0);
            }
            elements.push(Memory { bytes, shape: element.shape });
        }
        let mut made = (Descriptor { set, binding, kind, elements, sampling }, element.scalars);
        if let Some(earlier) = bound.remove(&(set, binding)) {
            made = share_binding(earlier, made)?;
        }
        bound.insert((set, binding), made);
    }

    let mut writable = Vec::new();
    for ((set, binding), (descriptor, scalars)) in bound {
        let is_writable = matches!(
            descriptor.kind,
            DescriptorType::STORAGE_BUFFER
                | DescriptorType::STORAGE_IMAGE
                | DescriptorType::STORAGE_TEXEL_BUFFER
        );
        let named = is_writable.then(|| (format!("set {set}, binding {binding}"), scalars));
        writable.extend(std::iter::repeat_n(named, descriptor.elements.len()));
        scene.descriptors.push(descriptor);
    }
    Ok(MadeUp { scene, writable })
}

/// One descriptor for two variables.
fn share_binding(
    first: (Descriptor, Scalars),
    second: (Descriptor, Scalars),
) -> Result<(Descriptor, Scalars), Obstacle> {
    let (mut larger, smaller) =
        if first.1.len() >= second.1.len() { (first, second) } else { (second, first) };
    match (larger.0.kind, smaller.0.kind) {
        (
            DescriptorType::SAMPLED_IMAGE | DescriptorType::COMBINED_IMAGE_SAMPLER,
            DescriptorType::SAMPLER,
        ) => {
            larger.0.kind = DescriptorType::COMBINED_IMAGE_SAMPLER;
            larger.0.sampling = smaller.0.sampling;
        }
        (one, other) if one == other => {}
        _ => return Err("have resources of two kinds at one binding"),
    }
    Ok(larger)
}

/// What each element of a descriptor is like.
struct Element {
    shape: Shape,
    scalars: Scalars,
}

fn describe(
    module: &Declarations,
    resource: &Resource,
    is_compared: bool,
) -> Result<(DescriptorType, Element), Obstacle> {
    match *module.ty(resource.ty) {
        Type::Sampler => {
            Ok((DescriptorType::SAMPLER, Element { shape: Shape::Buffer, scalars: Vec::new() }))
        }
        Type::Combined(ty) if ty.dim != Dim::DimBuffer => {
            Ok((DescriptorType::COMBINED_IMAGE_SAMPLER, image(ty, is_compared)?))
        }
        Type::Image(ty) | Type::Combined(ty) => {
            let kind = match (ty.dim, ty.is_storage) {
                (Dim::DimSubpassData, _) => DescriptorType::INPUT_ATTACHMENT,
                (Dim::DimBuffer, true) => DescriptorType::STORAGE_TEXEL_BUFFER,
                (Dim::DimBuffer, false) => DescriptorType::UNIFORM_TEXEL_BUFFER,
                (_, true) => DescriptorType::STORAGE_IMAGE,
                (_, false) => DescriptorType::SAMPLED_IMAGE,
            };
            Ok((kind, image(ty, is_compared)?))
        }
        Type::Struct(_) => {
            let kind = match resource.class {
                StorageClass::Uniform => DescriptorType::UNIFORM_BUFFER,
                _ => DescriptorType::STORAGE_BUFFER,
            };
            // Two large workgroups find an element for each invocation, unless elements are huge.
            let is_small = module.scalars(resource.ty, 1).len() < 64;
            let scalars = module.scalars(resource.ty, if is_small { 1024 } else { 16 });
            if scalars.iter().any(|&(offset, _)| offset > 1 << 24) {
                return Err("need too much memory to run");
            }
            Ok((kind, Element { shape: Shape::Buffer, scalars }))
        }
        _ => Err("have a resource that cannot be made up"),
    }
}

fn image(ty: ImageType, is_compared: bool) -> Result<Element, Obstacle> {
    use vk::ImageViewType as View;
    let (format, lanes, bytes) = if is_compared {
        (vk::Format::D32_SFLOAT, 1, 4)
    } else {
        texel_format(ty).ok_or("have a texel format that cannot be made up")?
    };
    // A normalized byte is filled and compared as the integer that it is stored as.
    let number = Number { kind: if bytes == 1 { Kind::Uint } else { ty.texel }, bytes };
    let scalars =
        |texels: usize| (0..texels as u32 * lanes).map(|at| (at * bytes, number)).collect();
    let (view, layers) = match (ty.dim, ty.is_arrayed) {
        (Dim::DimBuffer, _) => {
            return Ok(Element { shape: Shape::TexelBuffer(format), scalars: scalars(1024) });
        }
        (Dim::Dim1D, false) => (View::TYPE_1D, 1),
        (Dim::Dim1D, true) => (View::TYPE_1D_ARRAY, 3),
        (Dim::Dim3D, _) => (View::TYPE_3D, 1),
        (Dim::DimCube, false) => (View::CUBE, 6),
        (Dim::DimCube, true) => (View::CUBE_ARRAY, 18),
        (_, false) => (View::TYPE_2D, 1),
        (_, true) => (View::TYPE_2D_ARRAY, 3),
    };
    let is_multisampled = ty.is_multisampled;
    let side = if view == View::TYPE_2D { SIDE } else { 8 };
    let levels = if ty.is_storage || is_multisampled { 1 } else { 4 };
    let image = Image { view, format, side, layers, levels, is_multisampled };
    Ok(Element { shape: Shape::Image(image), scalars: scalars(image.texels_before(levels)) })
}

pub fn four_lanes_of(kind: Kind) -> vk::Format {
    match kind {
        Kind::Float => vk::Format::R32G32B32A32_SFLOAT,
        Kind::Sint => vk::Format::R32G32B32A32_SINT,
        Kind::Uint => vk::Format::R32G32B32A32_UINT,
    }
}

/// The format, its lanes and the bytes of a lane.
fn texel_format(ty: ImageType) -> Option<(vk::Format, u32, u32)> {
    Some(match ty.format {
        ImageFormat::Unknown
        | ImageFormat::Rgba32f
        | ImageFormat::Rgba32i
        | ImageFormat::Rgba32ui => (four_lanes_of(ty.texel), 4, 4),
        ImageFormat::Rg32f => (vk::Format::R32G32_SFLOAT, 2, 4),
        ImageFormat::Rg32i => (vk::Format::R32G32_SINT, 2, 4),
        ImageFormat::Rg32ui => (vk::Format::R32G32_UINT, 2, 4),
        ImageFormat::R32f => (vk::Format::R32_SFLOAT, 1, 4),
        ImageFormat::R32i => (vk::Format::R32_SINT, 1, 4),
        ImageFormat::R32ui => (vk::Format::R32_UINT, 1, 4),
        ImageFormat::Rgba16f => (vk::Format::R16G16B16A16_SFLOAT, 4, 2),
        ImageFormat::Rgba16i => (vk::Format::R16G16B16A16_SINT, 4, 2),
        ImageFormat::Rgba16ui => (vk::Format::R16G16B16A16_UINT, 4, 2),
        ImageFormat::Rg16f => (vk::Format::R16G16_SFLOAT, 2, 2),
        ImageFormat::R16f => (vk::Format::R16_SFLOAT, 1, 2),
        ImageFormat::Rgba8 => (vk::Format::R8G8B8A8_UNORM, 4, 1),
        ImageFormat::Rgba8Snorm => (vk::Format::R8G8B8A8_SNORM, 4, 1),
        ImageFormat::Rgba8i => (vk::Format::R8G8B8A8_SINT, 4, 1),
        ImageFormat::Rgba8ui => (vk::Format::R8G8B8A8_UINT, 4, 1),
        ImageFormat::Rg8 => (vk::Format::R8G8_UNORM, 2, 1),
        ImageFormat::R8 => (vk::Format::R8_UNORM, 1, 1),
        _ => return None,
    })
}

/// Integers are small, to serve as counts and indices. Floats are near 1, so that results stay finite.
pub fn fill(scalars: &[(u32, Number)], random: &mut Random) -> Vec<u8> {
    let end = scalars.iter().map(|(offset, number)| offset + number.bytes).max().unwrap_or(0);
    let mut bytes = vec![0; end.next_multiple_of(16) as usize];
    for &(offset, number) in scalars {
        let drawn = random.below(1024) as u16;
        let float = 0.125 + f32::from(drawn) / 1024.0;
        let bits = match (number.kind, number.bytes) {
            (Kind::Float, 2) => half::f16::from_f32(float).to_bits().into(),
            (Kind::Float, 4) => float.to_bits().into(),
            (Kind::Float, _) => f64::from(float).to_bits(),
            (_, 1) => u64::from(drawn % 128),
            _ => u64::from(drawn % 4),
        };
        let size = number.bytes as usize;
        bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
    bytes
}
