// pipeline: eliminate_dead_code
@group(0) @binding(0) var<storage, read_write> out: u32;
@compute @workgroup_size(1)
fn main() {
    var v: vec2u;
    v.x = out;
    v = vec2(1u, 2u);
    out = v[out];
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    var v: vec2u;
    v = vec2u(1u, 2u);
    out = v[out];
}
