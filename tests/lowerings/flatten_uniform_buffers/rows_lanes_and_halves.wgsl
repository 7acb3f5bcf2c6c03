// pipeline: flatten_uniform_buffers
enable f16;
struct Light { at: vec3f, low: f16, high: f16, turn: mat2x2f }
@group(0) @binding(0) var<uniform> lights: array<Light, 2>;
fn at(i: u32) -> vec3f { return lights[i].at; }
fn high() -> f16 { return lights[1].high; }
fn lane(i: u32) -> f32 { return lights[0].turn[i].y; }

// ---- expected ----
enable f16;
enable wgpu_int16;

struct Light {
    at: vec3f,
    low: f16,
    high: f16,
    turn: mat2x2f,
}

@group(0) @binding(0) var<uniform> lights: array<vec4u, 4>;

fn at(i: u32) -> vec3f {
    return bitcast<vec3f>(lights[i * 2u].xyz);
}

fn high() -> f16 {
    return bitcast<f16>(u16(lights[2].w >> 16u));
}

fn lane(i: u32) -> f32 {
    let v = i * 8u + 20u;
    return bitcast<f32>(lights[v >> 4u][(v >> 2u) & 3u]);
}
