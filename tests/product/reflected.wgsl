struct Light { color: vec3f, turn: mat2x2f }
struct Lights { count: u32, each: array<Light> }

@id(7) override side = 4u;
@group(0) @binding(1) var<storage> lights: Lights;
@group(1) @binding(0) var image: texture_storage_2d_array<rgba8unorm, write>;
var<immediate> tint: vec4f;

@fragment
fn paint(@location(3) @interpolate(flat) which: u32) -> @location(0) vec4f {
    return tint * lights.each[which].color.x;
}

@compute @workgroup_size(2 * side, side)
fn clear() {
    textureStore(image, vec2u(), lights.count, vec4f());
}
