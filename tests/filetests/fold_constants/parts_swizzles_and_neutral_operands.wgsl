// pipeline: fold_constants
fn f(v: vec4f, x: f32) -> vec2f {
    let pair = vec2(v.w, v.x) * 1.0;
    return pair.yx + vec3(x, pair).xx;
}

// ---- expected ----
fn f(v: vec4f, x: f32) -> vec2f {
    return v.xw + x;
}
