// pipeline: flatten_uniform_buffers
@group(0) @binding(0) var<uniform> rows: array<vec4u, 2>;
fn f() -> u32 { return rows[1].x; }

// ---- expected ----
// unchanged
