//! Drawing one triangle.

use ash::vk;

use super::job::Job;
use super::{Resource, SIZE};

/// The pixels, row by row from the top.
pub struct Frame {
    /// All channels are -1 where nothing was drawn.
    pub colors: Vec<[f32; 4]>,
    /// 0.5 where nothing was drawn.
    pub depths: Vec<f32>,
}

/// Draws three vertices with the entry points `place` and `paint`. The depth test always passes.
pub fn draw(code: &[u32], resources: &mut [Resource]) -> Frame {
    const COLOR: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
    const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
    let (mut job, pixels) = (Job::new(code, resources), (SIZE * SIZE) as usize);
    let color = job.add_memory(
        &(-1_f32).to_le_bytes().repeat(4 * pixels),
        Some((COLOR, vk::ImageUsageFlags::COLOR_ATTACHMENT)),
    );
    let depth = job.add_memory(
        &0.5_f32.to_le_bytes().repeat(pixels),
        Some((DEPTH, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)),
    );

    let area = [vk::Rect2D::from(vk::Extent2D { width: SIZE, height: SIZE })];
    let viewports = [vk::Viewport::default().width(SIZE as f32).height(SIZE as f32).max_depth(1.0)];
    let stages = [
        job.stage(vk::ShaderStageFlags::VERTEX, c"place"),
        job.stage(vk::ShaderStageFlags::FRAGMENT, c"paint"),
    ];
    let blends = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&area);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let test = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::ALWAYS);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[COLOR])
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

    let attachment = |view| {
        vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::GENERAL)
    };
    let (colors, depth) = ([attachment(color.view)], attachment(depth.view));
    let rendering = vk::RenderingInfo::default()
        .render_area(area[0])
        .layer_count(1)
        .color_attachments(&colors)
        .depth_attachment(&depth);
    // SAFETY: every handle is the job's own, and its commands are being recorded.
    unsafe {
        let pipeline = job
            .device
            .create_graphics_pipelines(vk::PipelineCache::null(), &[wanted], None)
            .unwrap()[0];
        job.bind(vk::PipelineBindPoint::GRAPHICS, pipeline);
        job.device.cmd_begin_rendering(job.commands, &rendering);
        job.device.cmd_draw(job.commands, 3, 1, 0, 0);
        job.device.cmd_end_rendering(job.commands);
    }
    let floats = |bytes: &Vec<u8>| {
        bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect::<Vec<_>>()
    };
    let images: Vec<_> = job.finish(resources).iter().map(floats).collect();
    Frame { colors: images[0].as_chunks().0.to_vec(), depths: images[1].clone() }
}
