// pipeline: expand_spirv_builtins
fn f(v: vec2f, m: mat2x2f) -> f32 { return dot(m * v, mix(v, v, v)); }

// ---- expected ----
// unchanged
