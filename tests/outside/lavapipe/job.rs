//! The Vulkan objects of one submission.
//!
//! Every `unsafe` call here takes handles that came from the job's device and are not yet destroyed.

use std::ffi::CString;

use ash::vk;

use super::device::{Device, ROBUST, STRICT};
use super::scene::{Descriptor, Entry, Image, Memory, Sampling, Scene, Shape};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A [`Memory`] on the device. An image is copied from the buffer, and back to it in the end.
#[derive(Clone, Copy)]
pub struct Placed {
    pub buffer: vk::Buffer,
    mapped: *mut u8,
    len: usize,
    image: Option<(vk::Image, Image)>,
    pub view: vk::ImageView,
    texels: vk::BufferView,
}

/// A shader stage, with what Vulkan borrows from it.
pub struct Stage {
    kind: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    name: CString,
}

impl Stage {
    pub fn info<'a>(
        &'a self,
        constants: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.kind)
            .module(self.module)
            .name(&self.name)
            .specialization_info(constants)
    }
}

/// Calls `make` with the scene's specialization constants in Vulkan's form.
pub fn with_constants<R>(scene: &Scene, make: impl FnOnce(&vk::SpecializationInfo<'_>) -> R) -> R {
    let mut entries = Vec::new();
    let mut data = Vec::new();
    for &(constant_id, bits) in &scene.constants {
        let offset = data.len() as u32;
        entries.push(vk::SpecializationMapEntry { constant_id, offset, size: 4 });
        data.extend(bits.to_le_bytes());
    }
    make(&vk::SpecializationInfo::default().map_entries(&entries).data(&data))
}

pub struct Job<'a> {
    scene: &'a Scene,
    owner: &'static Device,
    pub device: &'static ash::Device,
    pub commands: vk::CommandBuffer,
    pub layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    /// First the descriptors' elements, in their order.
    placed: Vec<Placed>,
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

impl<'a> Job<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let owner: &Device = if scene.is_robust { &ROBUST } else { &STRICT };
        let mut job = Self {
            scene,
            owner,
            device: &owner.calls,
            commands: vk::CommandBuffer::null(),
            layout: vk::PipelineLayout::null(),
            sets: Vec::new(),
            placed: Vec::new(),
            cleanup: Vec::new(),
        };
        let wanted = vk::CommandPoolCreateInfo::default();
        let pool = create!(job, create_command_pool, destroy_command_pool, wanted);
        let wanted =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        job.commands = unsafe { job.device.allocate_command_buffers(&wanted) }.unwrap()[0];
        let begin = vk::CommandBufferBeginInfo::default();
        unsafe { job.device.begin_command_buffer(job.commands, &begin) }.unwrap();
        job.make_sets();
        for descriptor in &scene.descriptors {
            job.write_descriptor(descriptor);
        }
        job
    }

    fn make_sets(&mut self) {
        let descriptors = &self.scene.descriptors;
        let mut layouts = Vec::new();
        let mut sizes = Vec::new();
        for set in 0..=descriptors.iter().map(|descriptor| descriptor.set).max().unwrap_or(0) {
            let mut bindings = Vec::new();
            for descriptor in descriptors.iter().filter(|descriptor| descriptor.set == set) {
                let descriptor_count = descriptor.elements.len() as u32;
                sizes.push(vk::DescriptorPoolSize { ty: descriptor.kind, descriptor_count });
                bindings.push(
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(descriptor.binding)
                        .descriptor_type(descriptor.kind)
                        .descriptor_count(descriptor_count)
                        .stage_flags(vk::ShaderStageFlags::ALL),
                );
            }
            layouts.push(create!(
                self,
                create_descriptor_set_layout,
                destroy_descriptor_set_layout,
                vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings)
            ));
        }
        let wanted = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, wanted);
        let wanted =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        self.sets = unsafe { self.device.allocate_descriptor_sets(&wanted) }.unwrap();
        let pushed = [vk::PushConstantRange {
            stage_flags: vk::ShaderStageFlags::ALL,
            offset: 0,
            size: 256,
        }];
        let wanted = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(&pushed);
        self.layout = create!(self, create_pipeline_layout, destroy_pipeline_layout, wanted);
    }

    fn write_descriptor(&mut self, descriptor: &Descriptor) {
        let sampler = self.sampler(descriptor.sampling);
        let usage = match descriptor.kind {
            vk::DescriptorType::STORAGE_IMAGE => vk::ImageUsageFlags::STORAGE,
            vk::DescriptorType::INPUT_ATTACHMENT => vk::ImageUsageFlags::INPUT_ATTACHMENT,
            _ => vk::ImageUsageFlags::SAMPLED,
        };
        for (index, memory) in descriptor.elements.iter().enumerate() {
            let Placed { buffer, view: image_view, texels, .. } = self.place(memory, usage);
            let buffers = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            let images = [vk::DescriptorImageInfo { sampler, image_view, image_layout: GENERAL }];
            let texels = [texels];
            // Vulkan reads only the one of the three that suits the kind.
            let write = vk::WriteDescriptorSet::default()
                .buffer_info(&buffers)
                .image_info(&images)
                .texel_buffer_view(&texels)
                .descriptor_type(descriptor.kind)
                .dst_set(self.sets[descriptor.set as usize])
                .dst_binding(descriptor.binding)
                .dst_array_element(index as u32);
            unsafe { self.device.update_descriptor_sets(&[write], &[]) };
        }
    }

    fn sampler(&mut self, sampling: Sampling) -> vk::Sampler {
        let mut wanted = vk::SamplerCreateInfo::default();
        if sampling != Sampling::Nearest {
            wanted = wanted
                .mag_filter(vk::Filter::LINEAR)
                .min_filter(vk::Filter::LINEAR)
                .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
                .max_lod(vk::LOD_CLAMP_NONE)
                .compare_enable(sampling == Sampling::Comparing)
                .compare_op(vk::CompareOp::LESS);
        }
        create!(self, create_sampler, destroy_sampler, wanted)
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements) -> vk::DeviceMemory {
        let wanted = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(self.owner.memory_type);
        create!(self, allocate_memory, free_memory, wanted)
    }

    /// Puts the bytes on the device. `usage` counts only for an image.
    pub fn place(&mut self, memory: &Memory, usage: vk::ImageUsageFlags) -> Placed {
        use vk::BufferUsageFlags as Usage;
        let (device, len) = (self.device, memory.bytes.len());
        let any = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let wanted = vk::BufferCreateInfo::default().size(len.max(4) as u64).usage(any);
        let buffer = create!(self, create_buffer, destroy_buffer, wanted);
        let backing = self.allocate(unsafe { device.get_buffer_memory_requirements(buffer) });
        let mapped = unsafe {
            device.bind_buffer_memory(buffer, backing, 0).unwrap();
            let mapped = device.map_memory(backing, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty());
            let mapped = mapped.unwrap().cast::<u8>();
            mapped.copy_from(memory.bytes.as_ptr(), len);
            mapped
        };
        let (view, texels) = (vk::ImageView::null(), vk::BufferView::null());
        let mut placed = Placed { buffer, mapped, len, image: None, view, texels };
        match memory.shape {
            Shape::Buffer => {}
            Shape::TexelBuffer(format) => {
                let wanted = vk::BufferViewCreateInfo::default().buffer(buffer).format(format);
                let wanted = wanted.range(vk::WHOLE_SIZE);
                placed.texels = create!(self, create_buffer_view, destroy_buffer_view, wanted);
            }
            Shape::Image(shape) => {
                let image = self.image(shape, usage);
                self.fill(image, shape, buffer, &memory.bytes);
                let wanted = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(shape.view)
                    .format(shape.format)
                    .subresource_range(whole(shape));
                placed.view = create!(self, create_image_view, destroy_image_view, wanted);
                placed.image = Some((image, shape));
            }
        }
        self.placed.push(placed);
        placed
    }

    fn image(&mut self, shape: Image, usage: vk::ImageUsageFlags) -> vk::Image {
        let mut wanted = vk::ImageCreateInfo::default()
            .image_type(shape.kind())
            .format(shape.format)
            .extent(shape.extent(0))
            .mip_levels(shape.levels)
            .array_layers(shape.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        if shape.is_multisampled {
            wanted.samples = vk::SampleCountFlags::TYPE_4;
        }
        if [vk::ImageViewType::CUBE, vk::ImageViewType::CUBE_ARRAY].contains(&shape.view) {
            wanted.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        let image = create!(self, create_image, destroy_image, wanted);
        let backing = self.allocate(unsafe { self.device.get_image_memory_requirements(image) });
        unsafe { self.device.bind_image_memory(image, backing, 0) }.unwrap();
        self.barrier(&[vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(whole(shape))
            .new_layout(GENERAL)
            .dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
        image
    }

    fn fill(&self, image: vk::Image, shape: Image, buffer: vk::Buffer, bytes: &[u8]) {
        let (device, commands) = (self.device, self.commands);
        if shape.is_multisampled {
            let uint32 = std::array::from_fn(|lane| u32::from_le_bytes(bytes.as_chunks().0[lane]));
            let color = vk::ClearColorValue { uint32 };
            unsafe {
                device.cmd_clear_color_image(commands, image, GENERAL, &color, &[whole(shape)]);
            }
        } else {
            let regions = regions(shape, bytes.len());
            unsafe { device.cmd_copy_buffer_to_image(commands, buffer, image, GENERAL, &regions) };
        }
    }

    /// Makes all that came before visible to all that follows, the host included.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let any = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(any).dst_access_mask(any)];
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                all,
                all | vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &memory,
                &[],
                images,
            );
        }
    }

    pub fn stage(&mut self, kind: vk::ShaderStageFlags, entry: Entry<'_>) -> Stage {
        let wanted = vk::ShaderModuleCreateInfo::default().code(entry.code);
        let module = create!(self, create_shader_module, destroy_shader_module, wanted);
        Stage { kind, module, name: CString::new(entry.name).unwrap() }
    }

    /// Takes over a pipeline, and binds it and the scene.
    pub fn bind(&mut self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        let (device, commands, layout) = (self.device, self.commands, self.layout);
        self.cleanup.push(Box::new(move || unsafe { device.destroy_pipeline(pipeline, None) }));
        self.barrier(&[]);
        let pushed = &self.scene.push_constants;
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &self.sets, &[]);
            if !pushed.is_empty() {
                device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::ALL, 0, pushed);
            }
        }
    }

    /// Runs the commands, and returns what each memory then holds, in the order of placing.
    pub fn finish(self) -> Vec<Vec<u8>> {
        let (device, commands) = (self.device, self.commands);
        self.barrier(&[]);
        for &Placed { buffer, len, image, .. } in &self.placed {
            if let Some((image, shape)) = image
                && !shape.is_multisampled
            {
                let regions = regions(shape, len);
                unsafe {
                    device.cmd_copy_image_to_buffer(commands, image, GENERAL, buffer, &regions);
                }
            }
        }
        self.barrier(&[]);
        let contents = unsafe {
            let queue = self.owner.queue.lock().unwrap();
            device.end_command_buffer(commands).unwrap();
            let buffers = [commands];
            let submission = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(*queue, &[submission], vk::Fence::null()).unwrap();
            device.queue_wait_idle(*queue).unwrap();
            let read = |it: &Placed| std::slice::from_raw_parts(it.mapped, it.len).to_vec();
            self.placed.iter().map(read).collect()
        };
        for destroy in self.cleanup.into_iter().rev() {
            destroy();
        }
        contents
    }
}

fn whole(shape: Image) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(shape.aspect())
        .level_count(shape.levels)
        .layer_count(shape.layers)
}

/// Where each level lies in `len` bytes.
fn regions(shape: Image, len: usize) -> Vec<vk::BufferImageCopy> {
    let texel_size = len / shape.texels_before(shape.levels);
    let layers =
        vk::ImageSubresourceLayers::default().aspect_mask(shape.aspect()).layer_count(shape.layers);
    let region = |level| {
        vk::BufferImageCopy::default()
            .buffer_offset((texel_size * shape.texels_before(level)) as u64)
            .image_subresource(layers.mip_level(level))
            .image_extent(shape.extent(level))
    };
    (0..shape.levels).map(region).collect()
}
