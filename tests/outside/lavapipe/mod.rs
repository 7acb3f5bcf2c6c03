//! Running SPIR-V on lavapipe, which `VK_ICD_FILENAMES` selects.
//!
//! spirv-val must have seen the code first: drivers crash on invalid SPIR-V.

#![allow(unsafe_code, reason = "Vulkan is a C API")]

mod device;
mod job;
mod pipelines;
pub mod scene;

use ash::vk;
use scene::{Descriptor, Drawing, Entry, Image, Memory, Sampling, Scene, Shape};

use crate::checkers::{naga_spirv, spirv_val, to_words};

/// The width and height of a [`Resource`]'s image, and of a [`Frame`].
pub const SIZE: u32 = 4;

const COLOR: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// Something bound to a shader. After a run, `bytes` are what the shader left there.
#[derive(Clone)]
pub struct Resource {
    pub group: u32,
    pub binding: u32,
    /// An image has `SIZE` by `SIZE` texels of four `f32`. A sampler takes the nearest texel.
    pub kind: vk::DescriptorType,
    pub bytes: Vec<u8>,
}

impl Resource {
    /// A resource of group 0.
    pub fn new(
        binding: u32,
        kind: vk::DescriptorType,
        words: impl IntoIterator<Item = u32>,
    ) -> Self {
        Self {
            group: 0,
            binding,
            kind,
            bytes: words.into_iter().flat_map(u32::to_le_bytes).collect(),
        }
    }

    pub fn words(&self) -> Vec<u32> {
        to_words(&self.bytes)
    }

    fn descriptor(&self) -> Descriptor {
        let shape = match self.kind {
            vk::DescriptorType::SAMPLED_IMAGE
            | vk::DescriptorType::COMBINED_IMAGE_SAMPLER
            | vk::DescriptorType::INPUT_ATTACHMENT
            | vk::DescriptorType::STORAGE_IMAGE => Shape::Image(Image::flat(COLOR, SIZE)),
            vk::DescriptorType::UNIFORM_TEXEL_BUFFER | vk::DescriptorType::STORAGE_TEXEL_BUFFER => {
                Shape::TexelBuffer(COLOR)
            }
            _ => Shape::Buffer,
        };
        Descriptor {
            set: self.group,
            binding: self.binding,
            kind: self.kind,
            elements: vec![Memory { bytes: self.bytes.clone(), shape }],
            sampling: Sampling::Nearest,
        }
    }
}

fn scene_of(resources: &[Resource]) -> Scene {
    Scene { descriptors: resources.iter().map(Resource::descriptor).collect(), ..Scene::default() }
}

fn update(resources: &mut [Resource], contents: Vec<Vec<u8>>) {
    for (resource, bytes) in resources.iter_mut().zip(contents) {
        resource.bytes = bytes;
    }
}

pub fn dispatch(code: &[u32], entry: &str, workgroups: u32, resources: &mut [Resource]) {
    let contents = scene_of(resources).dispatch(Entry { code, name: entry }, workgroups);
    update(resources, contents);
}

/// The pixels, row by row from the top.
pub struct Frame {
    /// All channels are -1 where nothing was drawn.
    pub colors: Vec<[f32; 4]>,
    /// 0.5 where nothing was drawn.
    pub depths: Vec<f32>,
}

/// Draws three vertices with the entry points `place` and `paint`. The depth test always passes.
pub fn draw(code: &[u32], resources: &mut [Resource]) -> Frame {
    let mut contents = scene_of(resources).draw(&Drawing {
        stages: vec![
            (vk::ShaderStageFlags::VERTEX, Entry { code, name: "place" }),
            (vk::ShaderStageFlags::FRAGMENT, Entry { code, name: "paint" }),
        ],
        vertices: 3,
        first_instance: 0,
        attributes: Vec::new(),
        side: SIZE,
        targets: vec![COLOR],
    });
    let floats = |bytes: &[u8]| to_words(bytes).into_iter().map(f32::from_bits).collect::<Vec<_>>();
    let images = contents.split_off(resources.len());
    update(resources, contents);
    Frame { colors: floats(&images[0]).as_chunks().0.to_vec(), depths: floats(&images[1]) }
}

/// Runs two workgroups of `main` on a zeroed buffer at group 0, binding 0, and returns its words.
pub fn compute_words(code: &[u32]) -> Result<Vec<u32>, String> {
    spirv_val(code).map(|()| run_main(code))
}

/// [`compute_words`], with naga writing the SPIR-V.
pub fn compute(module: &naga::Module) -> Result<Vec<u32>, String> {
    runnable(naga_spirv(module)?).map(|code| run_main(&code))
}

/// naga gives a stride to arrays outside buffers too, which spirv-val refuses and drivers ignore.
pub fn runnable(nagas_code: Vec<u32>) -> Result<Vec<u32>, String> {
    match spirv_val(&nagas_code) {
        Err(error) if !error.contains("Invalid explicit layout decorations") => Err(error),
        _ => Ok(nagas_code),
    }
}

pub fn zeroed_buffer() -> Resource {
    Resource::new(0, vk::DescriptorType::STORAGE_BUFFER, [0; 256])
}

fn run_main(code: &[u32]) -> Vec<u32> {
    let mut buffer = [zeroed_buffer()];
    dispatch(code, "main", 2, &mut buffer);
    buffer[0].words()
}
