// pipeline: expand_spirv_builtins
enable f16;
fn f(m: mat2x2f) { _ = m + m; _ = mat2x2h(m); }

// ---- expected ----
enable f16;

fn f(m: mat2x2f) {
    _ = mat2x2f(m[0] + m[0], m[1] + m[1]);
    _ = mat2x2h(vec2h(m[0]), vec2h(m[1]));
}
