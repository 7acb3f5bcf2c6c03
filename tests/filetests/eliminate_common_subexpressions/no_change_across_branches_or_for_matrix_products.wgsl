// pipeline: eliminate_common_subexpressions
fn f(a: mat2x2f, b: mat2x2f, x: f32) -> mat2x2f {
    if x > 0.0 { return a * sin(x); }
    return (a * b - b * a) * sin(x);
}

// ---- expected ----
// unchanged
