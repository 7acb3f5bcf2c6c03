// pipeline: inline_functions
@group(0) @binding(0) var<storage, read_write> out: u32;
fn twice(x: u32) -> u32 { return x + x; }
fn grow(p: ptr<function, u32>) { *p = twice(*p); }
@compute @workgroup_size(1)
fn main() {
    var x = out;
    grow(&x);
    out = twice(x);
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    var x = out;
    let v = x;
    x = v + v;
    let v_1 = x;
    out = v_1 + v_1;
}
