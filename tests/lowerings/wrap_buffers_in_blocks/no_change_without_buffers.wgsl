// pipeline: wrap_buffers_in_blocks
struct S { a: u32 }
var<private> s: S;

// ---- expected ----
// unchanged
