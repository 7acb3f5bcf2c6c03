//! Dispatching and drawing.

use ash::vk;

use super::job::{Job, Stage, with_constants};
use super::scene::{Drawing, Entry, Image, Memory, Scene, Shape};

const DEPTH: vk::Format = vk::Format::D32_SFLOAT;

impl Scene {
    /// Returns what each element of each descriptor holds afterwards.
    pub fn dispatch(&self, entry: Entry<'_>, workgroups: u32) -> Vec<Vec<u8>> {
        let mut job = Job::new(self);
        let stage = job.stage(vk::ShaderStageFlags::COMPUTE, entry);
        let made = with_constants(self, |constants| {
            let wanted = vk::ComputePipelineCreateInfo::default()
                .stage(stage.info(constants))
                .layout(job.layout);
            // SAFETY: every handle is the job's own.
            unsafe { job.device.create_compute_pipelines(Default::default(), &[wanted], None) }
        });
        job.bind(vk::PipelineBindPoint::COMPUTE, made.unwrap()[0]);
        // SAFETY: the job's commands are being recorded.
        unsafe { job.device.cmd_dispatch(job.commands, workgroups, 1, 1) };
        job.finish()
    }

    /// Returns what each element of each descriptor holds afterwards, then each target, and last
    /// the depths. Targets start as -1.0 and depths as 0.5, and the depth test always passes.
    pub fn draw(&self, drawing: &Drawing<'_>) -> Vec<Vec<u8>> {
        let mut job = Job::new(self);
        let side = drawing.side;
        let mut attach = |format, fill: f32, lanes: u32, usage| {
            let bytes = fill.to_le_bytes().repeat((lanes * side * side) as usize);
            let memory = Memory { bytes, shape: Shape::Image(Image::flat(format, side)) };
            vk::RenderingAttachmentInfo::default()
                .image_view(job.place(&memory, usage).view)
                .image_layout(vk::ImageLayout::GENERAL)
        };
        let mut colors = Vec::new();
        for &format in &drawing.targets {
            colors.push(attach(format, -1.0, 4, vk::ImageUsageFlags::COLOR_ATTACHMENT));
        }
        let depth = attach(DEPTH, 0.5, 1, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let rendering = vk::RenderingInfo::default()
            .render_area(vk::Extent2D { width: side, height: side }.into())
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);

        let mut vertex_buffers = Vec::new();
        for (_, _, bytes) in &drawing.attributes {
            let memory = Memory { bytes: bytes.clone(), shape: Shape::Buffer };
            vertex_buffers.push(job.place(&memory, vk::ImageUsageFlags::empty()).buffer);
        }
        let stages: Vec<_> =
            drawing.stages.iter().map(|&(kind, entry)| job.stage(kind, entry)).collect();
        let pipeline = with_constants(self, |it| graphics_pipeline(&job, drawing, &stages, it));
        job.bind(vk::PipelineBindPoint::GRAPHICS, pipeline);
        // SAFETY: every handle is the job's own, and its commands are being recorded.
        unsafe {
            for (binding, &buffer) in (0..).zip(&vertex_buffers) {
                job.device.cmd_bind_vertex_buffers(job.commands, binding, &[buffer], &[0]);
            }
            job.device.cmd_begin_rendering(job.commands, &rendering);
            job.device.cmd_draw(job.commands, drawing.vertices, 1, 0, drawing.first_instance);
            job.device.cmd_end_rendering(job.commands);
        }
        let mut contents = job.finish();
        contents.truncate(contents.len() - vertex_buffers.len());
        contents
    }
}

fn graphics_pipeline(
    job: &Job<'_>,
    drawing: &Drawing<'_>,
    stages: &[Stage],
    constants: &vk::SpecializationInfo<'_>,
) -> vk::Pipeline {
    let stages: Vec<_> = stages.iter().map(|stage| stage.info(constants)).collect();
    let is_rasterized = stages.iter().any(|it| it.stage == vk::ShaderStageFlags::FRAGMENT);

    let mut bindings = Vec::new();
    let mut attributes = Vec::new();
    for (binding, &(location, format, _)) in (0..).zip(&drawing.attributes) {
        bindings.push(vk::VertexInputBindingDescription::default().binding(binding).stride(16));
        attributes.push(vk::VertexInputAttributeDescription {
            location,
            binding,
            format,
            offset: 0,
        });
    }
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(if is_rasterized {
        vk::PrimitiveTopology::TRIANGLE_LIST
    } else {
        vk::PrimitiveTopology::POINT_LIST
    });

    let side = drawing.side;
    let area = [vk::Rect2D::from(vk::Extent2D { width: side, height: side })];
    let viewports = [vk::Viewport::default().width(side as f32).height(side as f32).max_depth(1.0)];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .line_width(1.0)
        .rasterizer_discard_enable(!is_rasterized);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let test = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::ALWAYS);
    let replace = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![replace; drawing.targets.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&drawing.targets)
        .depth_attachment_format(DEPTH);
    let wanted = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&test)
        .color_blend_state(&blend)
        .layout(job.layout)
        .push_next(&mut formats);
    // SAFETY: every handle is the job's own.
    unsafe { job.device.create_graphics_pipelines(Default::default(), &[wanted], None) }.unwrap()[0]
}
