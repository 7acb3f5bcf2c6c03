// pipeline: shader_io_hlsl
@fragment
fn paint(@builtin(front_facing) front: bool, @location(3) b: f32, @location(1) a: f32) -> @location(0) f32 {
    return select(a, b, front);
}

// ---- expected ----
struct paint_inputs {
    @builtin(position) position: vec4f,
    @location(1) a: f32,
    @location(3) b: f32,
    @builtin(front_facing) front: bool,
}

struct paint_outputs {
    @location(0) loc0: f32,
}

fn paint_inner(front: bool, b: f32, a: f32) -> f32 {
    return select(a, b, front);
}

@fragment
fn paint(inputs: paint_inputs) -> paint_outputs {
    return paint_outputs(paint_inner(inputs.front, inputs.b, inputs.a));
}
