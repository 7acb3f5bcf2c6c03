// pipeline: split_uniform_matrices
@group(0) @binding(0) var<uniform> a: mat2x3f;
@group(0) @binding(1) var<storage> b: mat2x2f;

// ---- expected ----
// unchanged
