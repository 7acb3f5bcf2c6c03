// pipeline: remap_bindings(map={0:3=0:7})
@group(0) @binding(3) var<uniform> gain: f32;
@group(0) @binding(7) var<storage, read_write> out: f32;
@compute @workgroup_size(1)
fn main() {
    out = gain;
}

// ---- expected ----
// error: pass `remap_bindings` failed: the resources at 0:3 and 0:7 would both be at 0:7
