// pipeline: substitute_overrides(values={4=2}, keep_others=true)
@id(4) override width: u32;
override gain = 0.5;
override area = width * width;
var<workgroup> tile: array<f32, area>;
var<private> tint = vec2f(gain, 1.0) * 2.0;
@compute @workgroup_size(width) fn main() { tile[1] = gain; }

// ---- expected ----
override gain: f32 = 0.5;
override area: u32 = 4u;
var<workgroup> tile: array<f32, area>;
var<private> tint: vec2f = vec2f(gain, 1.0) * 2.0;

@compute @workgroup_size(2)
fn main() {
    tile[1] = gain;
}
