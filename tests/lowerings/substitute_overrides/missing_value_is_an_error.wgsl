// pipeline: substitute_overrides
@id(4) override width: u32;
override gain = 0.5;
override area = width * width;
var<workgroup> tile: array<f32, area>;
var<private> tint = vec2f(gain, 1.0) * 2.0;
@compute @workgroup_size(width) fn main() { tile[1] = gain; }

// ---- expected ----
// error: pass `substitute_overrides` failed: the override `width` needs a value
