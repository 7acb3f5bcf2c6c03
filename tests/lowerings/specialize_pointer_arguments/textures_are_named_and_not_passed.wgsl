// pipeline: specialize_pointer_arguments
@group(0) @binding(0) var image: texture_1d<f32>;
fn width(t: texture_1d<f32>) -> u32 { return textureDimensions(t); }
fn f() -> u32 { return width(image); }

// ---- expected ----
@group(0) @binding(0) var image: texture_1d<f32>;

fn f() -> u32 {
    return width_1();
}

fn width_1() -> u32 {
    return textureDimensions(image);
}
