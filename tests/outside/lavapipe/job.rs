//! The device, and the Vulkan objects of one submission.
//!
//! Every `unsafe` call here takes handles that came from this device and are not yet destroyed.

use std::ffi::CStr;
use std::sync::{LazyLock, Mutex};

use ash::vk;

use super::{Resource, SIZE};

struct Context {
    _library: ash::Entry,
    device: ash::Device,
    queue: Mutex<vk::Queue>,
    memory_type: u32,
}

static CONTEXT: LazyLock<Context> = LazyLock::new(|| unsafe {
    let library = ash::Entry::load_from(crate::checkers::tool("conda/lib/libvulkan.so.1")).unwrap();
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let instance = library
        .create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)
        .unwrap();
    let is_software = |&physical: &_| {
        instance.get_physical_device_properties(physical).device_type == vk::PhysicalDeviceType::CPU
    };
    let physical = instance
        .enumerate_physical_devices()
        .unwrap()
        .into_iter()
        .find(is_software)
        .expect("lavapipe");

    let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut v11)
        .push_next(&mut v12)
        .push_next(&mut v13);
    instance.get_physical_device_features2(physical, &mut features);
    // The shader must keep itself in range.
    features.features.robust_buffer_access = vk::FALSE;
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let device = instance
        .create_device(
            physical,
            &vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features),
            None,
        )
        .unwrap();

    let mappable = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
    let types = instance.get_physical_device_memory_properties(physical).memory_types;
    let memory_type =
        types.iter().position(|ty| ty.property_flags.contains(mappable)).unwrap() as u32;
    Context {
        _library: library,
        queue: Mutex::new(device.get_device_queue(0, 0)),
        device,
        memory_type,
    }
});

/// Host memory that a job can read and write, and the image that it is copied to and from.
#[derive(Clone, Copy)]
pub struct Memory {
    buffer: vk::Buffer,
    mapped: *mut u8,
    len: usize,
    image: Option<(vk::Image, vk::ImageAspectFlags)>,
    pub view: vk::ImageView,
}

pub struct Job {
    pub device: &'static ash::Device,
    pub commands: vk::CommandBuffer,
    pub layout: vk::PipelineLayout,
    shader: vk::ShaderModule,
    sets: Vec<vk::DescriptorSet>,
    /// First the resources', in their order.
    memories: Vec<Memory>,
    /// Run in reverse when the job is done.
    cleanup: Vec<Box<dyn FnOnce()>>,
}

/// Makes a Vulkan object that lives as long as the job.
macro_rules! create {
    ($job:ident, $create:ident, $destroy:ident, $wanted:expr) => {{
        let (device, wanted) = ($job.device, $wanted);
        let handle = unsafe { device.$create(&wanted, None) }.unwrap();
        $job.cleanup.push(Box::new(move || unsafe { device.$destroy(handle, None) }));
        handle
    }};
}

impl Job {
    pub fn new(code: &[u32], resources: &[Resource]) -> Self {
        let (commands, layout, shader, sets, memories, cleanup) = Default::default();
        let mut job =
            Self { device: &CONTEXT.device, commands, layout, shader, sets, memories, cleanup };
        job.shader = create!(
            job,
            create_shader_module,
            destroy_shader_module,
            vk::ShaderModuleCreateInfo::default().code(code)
        );
        let pool = create!(
            job,
            create_command_pool,
            destroy_command_pool,
            vk::CommandPoolCreateInfo::default()
        );
        let wanted =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        job.commands = unsafe { job.device.allocate_command_buffers(&wanted) }.unwrap()[0];
        unsafe {
            job.device.begin_command_buffer(job.commands, &vk::CommandBufferBeginInfo::default())
        }
        .unwrap();
        job.make_sets(resources);
        resources.iter().for_each(|resource| job.add_resource(resource));
        job
    }

    fn make_sets(&mut self, resources: &[Resource]) {
        let mut layouts = Vec::new();
        for group in 0..=resources.iter().map(|resource| resource.group).max().unwrap_or(0) {
            let slot = vk::DescriptorSetLayoutBinding::default()
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::ALL);
            let members = resources.iter().filter(|resource| resource.group == group);
            let bindings: Vec<_> = members
                .map(|resource| slot.binding(resource.binding).descriptor_type(resource.kind))
                .collect();
            let wanted = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            layouts.push(create!(
                self,
                create_descriptor_set_layout,
                destroy_descriptor_set_layout,
                wanted
            ));
        }
        let sizes: Vec<_> = resources
            .iter()
            .map(|resource| vk::DescriptorPoolSize { ty: resource.kind, descriptor_count: 1 })
            .collect();
        let wanted = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, wanted);
        let wanted =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        self.sets = unsafe { self.device.allocate_descriptor_sets(&wanted) }.unwrap();
        self.layout = create!(
            self,
            create_pipeline_layout,
            destroy_pipeline_layout,
            vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts)
        );
    }

    fn add_resource(&mut self, resource: &Resource) {
        let is_image = [vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::STORAGE_IMAGE]
            .contains(&resource.kind);
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE;
        let memory = self.add_memory(
            &resource.bytes,
            is_image.then_some((vk::Format::R32G32B32A32_SFLOAT, usage)),
        );
        let sampler =
            create!(self, create_sampler, destroy_sampler, vk::SamplerCreateInfo::default());
        let buffers =
            [vk::DescriptorBufferInfo { buffer: memory.buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let images = [vk::DescriptorImageInfo {
            sampler,
            image_view: memory.view,
            image_layout: vk::ImageLayout::GENERAL,
        }];
        // Vulkan reads only the one of the two that suits the kind.
        let write = vk::WriteDescriptorSet::default()
            .buffer_info(&buffers)
            .image_info(&images)
            .descriptor_type(resource.kind);
        unsafe {
            self.device.update_descriptor_sets(
                &[write.dst_set(self.sets[resource.group as usize]).dst_binding(resource.binding)],
                &[],
            )
        };
    }

    fn allocate(&mut self, size: u64) -> vk::DeviceMemory {
        create!(
            self,
            allocate_memory,
            free_memory,
            vk::MemoryAllocateInfo::default()
                .allocation_size(size)
                .memory_type_index(CONTEXT.memory_type)
        )
    }

    /// A buffer with these bytes and, given a format, an image that starts out as a copy of it.
    pub fn add_memory(
        &mut self,
        bytes: &[u8],
        image: Option<(vk::Format, vk::ImageUsageFlags)>,
    ) -> Memory {
        use vk::BufferUsageFlags as Usage;
        let (device, usage) = (
            self.device,
            Usage::STORAGE_BUFFER
                | Usage::UNIFORM_BUFFER
                | Usage::TRANSFER_SRC
                | Usage::TRANSFER_DST,
        );
        let buffer = create!(
            self,
            create_buffer,
            destroy_buffer,
            vk::BufferCreateInfo::default().size(bytes.len().max(4) as u64).usage(usage)
        );
        let backing = self.allocate(unsafe { device.get_buffer_memory_requirements(buffer) }.size);
        let mapped = unsafe {
            device.bind_buffer_memory(buffer, backing, 0).unwrap();
            let mapped = device
                .map_memory(backing, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .unwrap()
                .cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            mapped
        };
        let mut memory =
            Memory { buffer, mapped, len: bytes.len(), image: None, view: vk::ImageView::null() };
        if let Some((format, usage)) = image {
            self.add_image(&mut memory, format, usage);
        }
        self.memories.push(memory);
        memory
    }

    fn add_image(&mut self, memory: &mut Memory, format: vk::Format, usage: vk::ImageUsageFlags) {
        let (device, general) = (self.device, vk::ImageLayout::GENERAL);
        let aspect = if format == vk::Format::D32_SFLOAT {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        };
        let shape = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .extent(EXTENT)
            .mip_levels(1)
            .array_layers(1);
        let usage = usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let image = create!(
            self,
            create_image,
            destroy_image,
            shape.format(format).samples(vk::SampleCountFlags::TYPE_1).usage(usage)
        );
        let backing = self.allocate(unsafe { device.get_image_memory_requirements(image) }.size);
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let to_general = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(whole)
            .new_layout(general);
        unsafe { device.bind_image_memory(image, backing, 0) }.unwrap();
        self.barrier(&[to_general.dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
        unsafe {
            device.cmd_copy_buffer_to_image(
                self.commands,
                memory.buffer,
                image,
                general,
                &[region(aspect)],
            )
        };
        let view = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(whole);
        (memory.image, memory.view) =
            (Some((image, aspect)), create!(self, create_image_view, destroy_image_view, view));
    }

    /// Makes all that came before visible to all that follows, the host included.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let (all, any) = (
            vk::PipelineStageFlags::ALL_COMMANDS,
            vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        );
        let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                Default::default(),
                &memory,
                &[],
                images,
            )
        };
    }

    pub fn stage<'a>(
        &self,
        stage: vk::ShaderStageFlags,
        entry: &'a CStr,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.shader).name(entry)
    }

    /// Takes over a pipeline, and binds it and the resources.
    pub fn bind(&mut self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        let device = self.device;
        self.cleanup.push(Box::new(move || unsafe { device.destroy_pipeline(pipeline, None) }));
        self.barrier(&[]);
        unsafe {
            device.cmd_bind_pipeline(self.commands, point, pipeline);
            device.cmd_bind_descriptor_sets(self.commands, point, self.layout, 0, &self.sets, &[]);
        }
    }

    /// Runs the commands, updates the resources, and returns the contents of the other memories.
    pub fn finish(self, resources: &mut [Resource]) -> Vec<Vec<u8>> {
        let (device, commands) = (self.device, self.commands);
        self.barrier(&[]);
        for (buffer, (image, aspect)) in
            self.memories.iter().filter_map(|memory| Some((memory.buffer, memory.image?)))
        {
            unsafe {
                device.cmd_copy_image_to_buffer(
                    commands,
                    image,
                    vk::ImageLayout::GENERAL,
                    buffer,
                    &[region(aspect)],
                )
            };
        }
        self.barrier(&[]);
        let mut contents: Vec<_> = unsafe {
            let queue = CONTEXT.queue.lock().unwrap();
            device.end_command_buffer(commands).unwrap();
            device
                .queue_submit(
                    *queue,
                    &[vk::SubmitInfo::default().command_buffers(&[commands])],
                    vk::Fence::null(),
                )
                .unwrap();
            device.queue_wait_idle(*queue).unwrap();
            self.memories
                .iter()
                .map(|memory| std::slice::from_raw_parts(memory.mapped, memory.len).to_vec())
                .collect()
        };
        self.cleanup.into_iter().rev().for_each(|destroy| destroy());
        let others = contents.split_off(resources.len());
        resources.iter_mut().zip(contents).for_each(|(resource, bytes)| resource.bytes = bytes);
        others
    }
}

const EXTENT: vk::Extent3D = vk::Extent3D { width: SIZE, height: SIZE, depth: 1 };

fn region(aspect: vk::ImageAspectFlags) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(1))
        .image_extent(EXTENT)
}
