// pipeline: fold_constants
fn f(v: vec2f) -> f32 {
    let one = 1;
    return v[one + 4];
}

// ---- expected ----
fn f(v: vec2f) -> f32 {
    return v.y;
}
