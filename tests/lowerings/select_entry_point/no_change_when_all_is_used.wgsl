// pipeline: select_entry_point
@compute @workgroup_size(1) fn main() {}

// ---- expected ----
// unchanged
