// pipeline: define_arithmetic
fn f(x: vec2u, n: u32) { _ = x << x; _ = extractBits(x, n, 4u); }

// ---- expected ----
fn f(x: vec2u, n: u32) {
    _ = x << (x & vec2u(31u));
    let v = min(n, 32u);
    _ = extractBits(x, v, min(4u, 32u - v));
}
