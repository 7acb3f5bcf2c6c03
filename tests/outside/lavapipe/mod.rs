//! Running SPIR-V on lavapipe, which `VK_ICD_FILENAMES` selects.
//!
//! spirv-val must have seen the code first: drivers crash on invalid SPIR-V.

#![allow(unsafe_code, reason = "Vulkan is a C API")]

mod draw;
mod job;

use ash::vk;
pub use draw::{Frame, draw};
use job::Job;

use crate::checkers::{naga_spirv, spirv_val};

/// The width and height of every image.
pub const SIZE: u32 = 4;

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
        self.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }
}

pub fn dispatch(code: &[u32], entry: &str, workgroups: u32, resources: &mut [Resource]) {
    let mut job = Job::new(code, resources);
    let entry = std::ffi::CString::new(entry).unwrap();
    let wanted = [vk::ComputePipelineCreateInfo::default()
        .stage(job.stage(vk::ShaderStageFlags::COMPUTE, &entry))
        .layout(job.layout)];
    // SAFETY: every handle is the job's own, and its commands are being recorded.
    unsafe {
        let pipeline =
            job.device.create_compute_pipelines(vk::PipelineCache::null(), &wanted, None).unwrap()
                [0];
        job.bind(vk::PipelineBindPoint::COMPUTE, pipeline);
        job.device.cmd_dispatch(job.commands, workgroups, 1, 1);
    }
    job.finish(resources);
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
