diagnostic(off, derivative_uniformity);
struct Unused { @size(8) a: u32, @align(32) b: u32 }
const LIMIT: i32 = 4;
@id(7) override gain: f32 = 1.5;
override twice = gain * 2.0;
override size: i32;
var<workgroup> scratch: array<u32, size * 2>;
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var<uniform> scale: f32;
@diagnostic(warning, derivative_uniformity)
fn never_called(x: i32) -> i32 { var spare: u32; return x + LIMIT; }
@compute @workgroup_size(size, 2)
fn main() { _ = image; _ = &scale; }

// ---- expected ----
diagnostic(off, derivative_uniformity);

struct Unused {
    @size(8) a: u32,
    @align(32) b: u32,
}

const LIMIT: i32 = 4;

@id(7) override gain: f32 = 1.5;
override twice: f32 = gain * 2.0;
override size: i32;
var<workgroup> scratch: array<u32, size * 2>;
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var<uniform> scale: f32;

@diagnostic(warning, derivative_uniformity)
fn never_called(x: i32) -> i32 {
    var spare: u32;
    return x + LIMIT;
}

@compute @workgroup_size(size, 2)
fn main() {
    _ = image;
    _ = &scale;
}
