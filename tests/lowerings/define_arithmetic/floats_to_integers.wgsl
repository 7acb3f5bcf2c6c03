// pipeline: define_arithmetic
enable f16;
fn f(x: f32, h: f16) { _ = i32(x); _ = u32(x); _ = i32(h); }

// ---- expected ----
enable f16;

fn f(x: f32, h: f16) {
    _ = i32(clamp(x, -2147483600.0, 2147483500.0));
    _ = u32(clamp(x, 0.0, 4294967000.0));
    _ = i32(clamp(h, -65504.0h, 65504.0h));
}
