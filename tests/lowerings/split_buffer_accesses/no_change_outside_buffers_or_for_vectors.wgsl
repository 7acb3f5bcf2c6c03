// pipeline: split_buffer_accesses
@group(0) @binding(0) var<storage, read_write> m: mat4x4f;
var<private> a: array<u32, 2>;
fn f() { m = m * 2.0; a = array(1u, 2u); }

// ---- expected ----
// unchanged
