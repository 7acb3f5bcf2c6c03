// pipeline: define_arithmetic
fn f(x: u32, y: f32, n: i32) {
    _ = x / 3u + (x << 31u) + (x >> (x & 15u)) + extractBits(x, 8u, 24u);
    _ = y / y + clamp(y, 0.0, 1.0) + f32(n / 2);
}

// ---- expected ----
// unchanged
