// pipeline: define_arithmetic
fn f(x: f32, n: i32) { _ = clamp(n, 0, n); _ = smoothstep(1.0, 0.0, x); }

// ---- expected ----
fn f(x: f32, n: i32) {
    let constant = 0.0;
    _ = min(max(n, 0), n);
    let v = saturate((x - 1.0) / (constant - 1.0));
    _ = v * v * (3.0 - 2.0 * v);
}
