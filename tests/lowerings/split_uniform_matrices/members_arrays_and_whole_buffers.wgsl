// pipeline: split_uniform_matrices
enable f16;
struct S { x: f32, m: mat2x2f, @align(16) list: array<mat2x2f, 2>, y: f32 }
@group(0) @binding(0) var<uniform> s: S;
@group(0) @binding(1) var<uniform> h: mat2x3h;
fn f(i: u32) { _ = s.m; _ = s.m[1].x; _ = s.list[i][i]; _ = s.y; _ = h[1]; }

// ---- expected ----
enable f16;

struct S {
    x: f32,
    m: mat2x2f,
    @align(16) list: array<mat2x2f, 2>,
    y: f32,
}

struct mat2x2f_columns {
    @size(8) column_0: vec2f,
    column_1: vec2f,
}

struct S_columns {
    @size(8) x: f32,
    @size(8) m_0: vec2f,
    @size(16) m_1: vec2f,
    @size(32) list: array<mat2x2f_columns, 2>,
    y: f32,
}

struct mat2x3h_columns {
    @size(8) column_0: vec3h,
    column_1: vec3h,
}

@group(0) @binding(0) var<uniform> s: S_columns;
@group(0) @binding(1) var<uniform> h: mat2x3h_columns;

fn f(i: u32) {
    _ = mat2x2f(s.m_0, s.m_1);
    _ = s.m_1.x;
    _ = mat2x2f(s.list[i].column_0, s.list[i].column_1)[i];
    _ = s.y;
    _ = h.column_1;
}
