// pipeline: shader_io_hlsl
@compute @workgroup_size(1) fn main() {}

// ---- expected ----
// unchanged
