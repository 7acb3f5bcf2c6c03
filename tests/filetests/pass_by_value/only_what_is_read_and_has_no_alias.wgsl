// pipeline: pass_by_value
@group(0) @binding(0) var<storage, read_write> out: u32;
fn first(p: ptr<function, vec2u>) -> u32 { return (*p).x; }
fn hand_on(p: ptr<function, vec2u>) -> u32 { return first(p); }
fn add(to: ptr<function, u32>, more: ptr<function, u32>) { *to += *more; }
fn last(p: ptr<function, array<u32, 8>>) -> u32 { return (*p)[7]; }
@compute @workgroup_size(1)
fn main() {
    var pair = vec2(out);
    var a = hand_on(&pair);
    var b = out;
    var many: array<u32, 8>;
    add(&a, &b);
    out = a + last(&many);
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

fn first(p: vec2u) -> u32 {
    var v = p;
    return v.x;
}

fn hand_on(p: vec2u) -> u32 {
    var v = p;
    return first(v);
}

fn add(to: ptr<function, u32>, more: u32) {
    var v = more;
    *to += v;
}

fn last(p: ptr<function, array<u32, 8>>) -> u32 {
    return (*p)[7];
}

@compute @workgroup_size(1)
fn main() {
    var pair = vec2u(out);
    var a = hand_on(pair);
    var b = out;
    var many: array<u32, 8>;
    add(&a, b);
    out = a + last(&many);
}
