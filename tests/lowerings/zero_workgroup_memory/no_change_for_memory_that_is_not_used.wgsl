// pipeline: zero_workgroup_memory
var<workgroup> x: u32;
@compute @workgroup_size(1) fn main() {}

// ---- expected ----
// unchanged
