// pipeline: eliminate_dead_code
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1)
fn main() {
    var x = out;
    if x > 1u { x = 0u; }
    out = x;
}

// ---- expected ----
// unchanged
