// pipeline: pass_by_value
@group(0) @binding(0) var<storage, read_write> out: u32;
fn add(to: ptr<function, u32>, more: ptr<function, u32>) { *to += 1u; *to += *more; }
fn hand_on(a: ptr<function, u32>, b: ptr<function, u32>) { add(a, b); }
@compute @workgroup_size(1)
fn main() {
    var a = out;
    hand_on(&a, &a);
    out = a;
}

// ---- expected ----
// unchanged
