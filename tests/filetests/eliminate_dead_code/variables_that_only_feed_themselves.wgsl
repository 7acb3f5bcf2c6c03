// pipeline: eliminate_dead_code
@group(0) @binding(0) var<storage, read_write> out: u32;
var<private> unread: u32;
@compute @workgroup_size(1)
fn main() {
    var sum = 0u;
    for (var i = 0u; i < out; i++) { sum += i; }
    unread = sum;
    out = 1u;
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    out = 1u;
}
