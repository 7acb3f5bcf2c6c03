// pipeline: split_uniform_matrices
struct S { m: mat2x2f }
@group(0) @binding(0) var<uniform> s: S;
fn f() -> S { return s; }

// ---- expected ----
// error: pass `split_uniform_matrices` failed: a buffer is used other than for one scalar, vector or matrix
