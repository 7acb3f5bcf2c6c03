// pipeline: address_buffers_by_byte
@group(0) @binding(0) var<storage> all: array<u32, 2>;
fn f() -> array<u32, 2> { return all; }

// ---- expected ----
// error: pass `address_buffers_by_byte` failed: a buffer is used other than for one scalar, vector or matrix
