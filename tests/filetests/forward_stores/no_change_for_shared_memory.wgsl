// pipeline: forward_stores
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1)
fn main() {
    out = 1u;
    out = out + out;
}

// ---- expected ----
// unchanged
