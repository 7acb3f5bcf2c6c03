// pipeline: eliminate_common_subexpressions
fn f(x: f32, y: f32) -> f32 {
    if x * y > 1.0 { return sqrt(y * x); }
    return 0.0;
}

// ---- expected ----
fn f(x: f32, y: f32) -> f32 {
    let v = x * y;
    if v > 1.0 {
        return sqrt(v);
    }
    return 0.0;
}
