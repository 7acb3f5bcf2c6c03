// pipeline: eliminate_dead_code
@compute @workgroup_size(1)
fn main() {
    workgroupBarrier();
    loop {}
}

// ---- expected ----
// unchanged
