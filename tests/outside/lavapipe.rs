//! Running SPIR-V on lavapipe, which `VK_ICD_FILENAMES` selects.

#![allow(unsafe_code, reason = "Vulkan is a C API")]

use std::sync::{LazyLock, Mutex};

use ash::vk;

use crate::checkers::{naga_spirv, spirv_val};

const WORDS: usize = 256;

/// Runs two workgroups of `main` on a zeroed storage buffer at group 0, binding 0, and returns its
/// words. naga writes the SPIR-V.
pub fn compute(module: &naga::Module) -> Result<Vec<u32>, String> {
    static DEVICE: LazyLock<Mutex<Device>> = LazyLock::new(|| Mutex::new(Device::open()));
    let code = naga_spirv(module)?;
    match spirv_val(&code) {
        // naga gives a stride to arrays outside buffers too, which drivers ignore.
        Err(error) if !error.contains("Invalid explicit layout decorations") => Err(error),
        _ => Ok(DEVICE.lock().unwrap().dispatch(&code, 2)),
    }
}

/// The Vulkan objects that a dispatch makes are small, and live until the process ends.
struct Device {
    _library: ash::Entry,
    device: ash::Device,
    memory_type: u32,
}

impl Device {
    fn open() -> Self {
        // SAFETY: each handle comes from the call before, and the library outlives them all.
        unsafe {
            let library =
                ash::Entry::load_from(crate::checkers::tool("conda/lib/libvulkan.so.1")).unwrap();
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = library
                .create_instance(
                    &vk::InstanceCreateInfo::default().application_info(&application),
                    None,
                )
                .unwrap();
            let is_software = |&physical: &_| {
                instance.get_physical_device_properties(physical).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance
                .enumerate_physical_devices()
                .unwrap()
                .into_iter()
                .find(is_software)
                .expect("lavapipe");

            let (mut v11, mut v12, mut v13): (
                vk::PhysicalDeviceVulkan11Features,
                vk::PhysicalDeviceVulkan12Features,
                vk::PhysicalDeviceVulkan13Features,
            ) = Default::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let device = instance.create_device(physical, &wanted, None).unwrap();

            let mappable =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let memory_type =
                types.iter().position(|ty| ty.property_flags.contains(mappable)).unwrap() as u32;
            Self { _library: library, device, memory_type }
        }
    }

    /// spirv-val must have seen the code: drivers crash on invalid SPIR-V.
    fn dispatch(&mut self, code: &[u32], workgroups: u32) -> Vec<u32> {
        let device = &self.device;
        // SAFETY: the memory is mapped and holds `WORDS` words, and is read once the queue is idle.
        unsafe {
            let wanted = vk::BufferCreateInfo::default()
                .size(4 * WORDS as u64)
                .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let buffer = device.create_buffer(&wanted, None).unwrap();
            let size = device.get_buffer_memory_requirements(buffer).size;
            let wanted = vk::MemoryAllocateInfo::default()
                .allocation_size(size)
                .memory_type_index(self.memory_type);
            let memory = device.allocate_memory(&wanted, None).unwrap();
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let words = device
                .map_memory(memory, 0, size, vk::MemoryMapFlags::empty())
                .unwrap()
                .cast::<u32>();
            words.write_bytes(0, WORDS);

            let (layout, set) = self.bind(buffer);
            let shader = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)
                .unwrap();
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(shader)
                .name(c"main");
            let wanted = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
            let pipeline = device
                .create_compute_pipelines(vk::PipelineCache::null(), &wanted, None)
                .unwrap()[0];

            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None).unwrap();
            let wanted =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&wanted).unwrap()[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default()).unwrap();
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                vk::PipelineBindPoint::COMPUTE,
                layout,
                0,
                &[set],
                &[],
            );
            device.cmd_dispatch(commands, workgroups, 1, 1);
            let to_host = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(
                commands,
                from,
                to,
                vk::DependencyFlags::empty(),
                &[to_host],
                &[],
                &[],
            );
            device.end_command_buffer(commands).unwrap();

            let queue = device.get_device_queue(0, 0);
            device
                .queue_submit(
                    queue,
                    &[vk::SubmitInfo::default().command_buffers(&[commands])],
                    vk::Fence::null(),
                )
                .unwrap();
            device.queue_wait_idle(queue).unwrap();
            std::slice::from_raw_parts(words, WORDS).to_vec()
        }
    }

    fn bind(&self, buffer: vk::Buffer) -> (vk::PipelineLayout, vk::DescriptorSet) {
        let (device, kind) = (&self.device, vk::DescriptorType::STORAGE_BUFFER);
        // SAFETY: each handle comes from this device.
        unsafe {
            let bindings = [vk::DescriptorSetLayoutBinding::default()
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)];
            let layouts = [device
                .create_descriptor_set_layout(
                    &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                    None,
                )
                .unwrap()];
            let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 }];
            let pool = device
                .create_descriptor_pool(
                    &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                    None,
                )
                .unwrap();
            let set = device
                .allocate_descriptor_sets(
                    &vk::DescriptorSetAllocateInfo::default()
                        .descriptor_pool(pool)
                        .set_layouts(&layouts),
                )
                .unwrap()[0];
            let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            device.update_descriptor_sets(
                &[vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .descriptor_type(kind)
                    .buffer_info(&whole)],
                &[],
            );
            (
                device
                    .create_pipeline_layout(
                        &vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts),
                        None,
                    )
                    .unwrap(),
                set,
            )
        }
    }
}
