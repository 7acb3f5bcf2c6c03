// pipeline: specialize_pointer_arguments
fn clear(p: ptr<function, u32>) { *p = 0u; }
fn f() { var x: u32; clear(&x); }

// ---- expected ----
// unchanged
