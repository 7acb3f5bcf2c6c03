// pipeline: remap_bindings
@group(0) @binding(3) var<uniform> gain: f32;
@group(0) @binding(7) var<storage, read_write> out: f32;
@compute @workgroup_size(1)
fn main() {
    out = gain;
}

// ---- expected ----
// remark: moved from 0:3 to 0:0
// remark: moved from 0:7 to 0:1
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var<storage, read_write> out: f32;

@compute @workgroup_size(1)
fn main() {
    out = gain;
}
