enable wgpu_binding_array;

struct Material { tint: vec4f, weights: array<f32> }
@group(0) @binding(0) var maps: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var samplers: binding_array<sampler, 4>;
@group(0) @binding(2) var<storage> materials: binding_array<Material, 8>;

@fragment
fn main(@location(0) @interpolate(flat) index: u32, @location(1) uv: vec2f) -> @location(0) vec4f {
    let size = textureDimensions(maps[index + 1u]);
    let count = arrayLength(&materials[index].weights);
    return textureSample(maps[index], samplers[2], uv) * materials[index].tint * f32(size.x + count);
}
