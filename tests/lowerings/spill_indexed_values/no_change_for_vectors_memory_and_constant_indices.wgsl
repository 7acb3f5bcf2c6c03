// pipeline: spill_indexed_values
fn f(a: array<vec4f, 2>, p: ptr<function, mat2x2f>, i: u32) { _ = a[1][i]; _ = (*p)[i]; }

// ---- expected ----
// unchanged
