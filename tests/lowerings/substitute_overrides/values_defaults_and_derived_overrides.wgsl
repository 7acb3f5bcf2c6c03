// pipeline: substitute_overrides(values={width=4})
@id(4) override width: u32;
override gain = 0.5;
override area = width * width;
var<workgroup> tile: array<f32, area>;
var<private> tint = vec2f(gain, 1.0) * 2.0;
@compute @workgroup_size(width) fn main() { tile[1] = gain; }

// ---- expected ----
var<workgroup> tile: array<f32, 16>;
var<private> tint: vec2f = vec2f(1.0, 2.0);

@compute @workgroup_size(4)
fn main() {
    tile[1] = 0.5;
}
