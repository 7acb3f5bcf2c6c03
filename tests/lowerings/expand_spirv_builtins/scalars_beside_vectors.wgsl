// pipeline: expand_spirv_builtins
fn f(v: vec2f, n: vec2i, c: bool) { _ = mix(v, v, v.x); _ = select(v, -v, c); _ = n * n.x; }

// ---- expected ----
fn f(v: vec2f, n: vec2i, c: bool) {
    _ = mix(v, v, vec2f(v.x));
    _ = select(v, -v, vec2<bool>(c));
    _ = n * vec2i(n.x);
}
