// pipeline: forward_stores
fn f(x: vec2f) -> vec2f {
    var v = x;
    v.y = 1.0;
    return v;
}

// ---- expected ----
fn f(x: vec2f) -> vec2f {
    var v = x;
    v.y = 1.0;
    return vec2f(x.x, 1.0);
}
