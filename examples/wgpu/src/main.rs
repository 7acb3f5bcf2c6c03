//! Has a shader count its calls and print, on a real device: each pass adds a buffer, wgpu gets the
//! IR, and the buffer is read back.

use std::borrow::Cow;
use std::error::Error;

use shaderpass::passes::PrintfToBuffer;
use shaderpass::{Module, naga31, wgsl};

#[path = "../../count_calls.rs"]
#[allow(dead_code, reason = "only its pass is used here")]
mod example;

const SHADER: &str = "
    fn step_of(n: u32) -> u32 { return select(3u * n + 1u, n / 2u, n % 2u == 0u); }
    @compute @workgroup_size(1)
    fn main() { for (var n = 27u; n != 1u; n = step_of(n)) {} }";

const PRINTING_SHADER: &str = r#"
    enable wgpu_debug_printf;
    @compute @workgroup_size(1)
    fn main() { for (var n = 1u; n < 4u; n++) { debugPrintf("1/%u is %.2f", n, 1 / f32(n)); } }"#;

fn main() -> Result<(), Box<dyn Error>> {
    count()?;
    print()
}

fn count() -> Result<(), Box<dyn Error>> {
    let mut module = wgsl::read(SHADER)?;
    let slots = example::count_calls(&mut module, 0)?;
    let bytes = pollster::block_on(dispatch(&module, 4 * slots.len() as u64))?;
    let counts: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    for (function, &slot) in &slots {
        println!("{function}: {} calls", counts[slot as usize]);
    }
    // The Collatz sequence from 27 takes 111 steps.
    assert_eq!(counts[slots["step_of"] as usize], 111);
    Ok(())
}

fn print() -> Result<(), Box<dyn Error>> {
    let mut module = wgsl::read(PRINTING_SHADER)?;
    let key = PrintfToBuffer::new().group(0).run(&mut module)?;
    let printout = key.decode(&pollster::block_on(dispatch(&module, 1024))?)?;
    let texts: Vec<_> = printout.messages.into_iter().map(|(text, _)| text).collect();
    println!("{}", texts.join("\n"));
    assert_eq!(texts, ["1/1 is 1.00", "1/2 is 0.50", "1/3 is 0.33"]);
    Ok(())
}

/// Runs one workgroup with a zeroed buffer at group 0, binding 0, and returns its bytes.
async fn dispatch(module: &Module, size: u64) -> Result<Vec<u8>, Box<dyn Error>> {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(naga31::export(module)?));
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let (device, queue) = adapter.request_device(&Default::default()).await?;
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    };
    let storage = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let readback = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: storage.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&storage, 0, &readback, 0, size);
    queue.submit([encoder.finish()]);

    readback.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer can be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(readback.get_mapped_range(..)?.to_vec())
}
