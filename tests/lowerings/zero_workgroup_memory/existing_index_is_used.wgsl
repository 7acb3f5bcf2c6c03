// pipeline: zero_workgroup_memory
var<workgroup> x: u32;
@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) lane: u32) { x = lane; }

// ---- expected ----
var<workgroup> x: u32;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        x = 0u;
    }
    workgroupBarrier();
    x = lane;
}
