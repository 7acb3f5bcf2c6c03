// pipeline: address_buffers_by_byte
@group(0) @binding(0) var<uniform> gain: f32;
fn f() -> f32 { return gain; }

// ---- expected ----
// unchanged
