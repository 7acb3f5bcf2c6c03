// pipeline: remap_bindings(map={1:1=0:3})
@group(0) @binding(3) var<uniform> gain: f32;
@group(0) @binding(7) var<storage, read_write> out: f32;
@compute @workgroup_size(1)
fn main() {
    out = gain;
}

// ---- expected ----
// unchanged
