// pipeline: shader_io_hlsl, adjust_inputs_hlsl(workgroup_count=4:5)
var<immediate> scale: f32;
@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i) * scale); }
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) f32 { return at.w; }
@compute @workgroup_size(1) fn count(@builtin(num_workgroups) n: vec3u) {}

// ---- expected ----
struct place_inputs {
    @builtin(vertex_index) i: u32,
}

struct place_outputs {
    @builtin(position) position: vec4f,
}

struct paint_inputs {
    @builtin(position) at: vec4f,
}

struct paint_outputs {
    @location(0) loc0: f32,
}

@group(0) @binding(0) var<uniform> scale: f32;
@group(4) @binding(5) var<uniform> workgroup_count: vec3u;
@group(0) @binding(2) var<uniform> first_indices: vec2u;

fn place_inner(i: u32) -> vec4f {
    return vec4f(f32(i) * scale);
}

fn paint_inner(at: vec4f) -> f32 {
    return at.w;
}

fn count_inner(n: vec3u) {}

@vertex
fn place(inputs: place_inputs) -> place_outputs {
    return place_outputs(place_inner(inputs.i + first_indices.x));
}

@fragment
fn paint(inputs: paint_inputs) -> paint_outputs {
    let v = inputs.at;
    return paint_outputs(paint_inner(vec4f(v.x, v.y, v.z, 1.0 / v.w)));
}

@compute @workgroup_size(1)
fn count() {
    count_inner(workgroup_count);
}
