// pipeline: clamp_indices
@group(0) @binding(0) var t: texture_2d_array<f32>;
fn f(at: vec2i, layer: u32, level: u32) -> vec4f { return textureLoad(t, at, layer, level); }

// ---- expected ----
@group(0) @binding(0) var t: texture_2d_array<f32>;

fn f(at: vec2i, layer: u32, level: u32) -> vec4f {
    let v = min(level, textureNumLevels(t) - 1u);
    return textureLoad(t, min(vec2u(at), textureDimensions(t, v) - 1u), min(layer, textureNumLayers(t) - 1u), v);
}
