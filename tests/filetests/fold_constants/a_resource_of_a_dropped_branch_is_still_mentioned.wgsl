// pipeline: fold_constants
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1)
fn main() {
    let debug = false;
    if debug { out = 1u; }
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    _ = &out;
}
