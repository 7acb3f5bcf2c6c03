// pipeline: substitute_overrides
@compute @workgroup_size(1) fn main() {}

// ---- expected ----
// unchanged
