// pipeline: defer_discard
@group(0) @binding(0) var<storage, read_write> x: u32;
@fragment fn main() { x = 1u; }

// ---- expected ----
// unchanged
