// pipeline: eliminate_dead_code
@group(0) @binding(0) var<storage, read_write> out: u32;
fn never() {}
fn pure_(x: u32) -> u32 { return x * x; }
fn first(a: u32, b: u32) -> u32 { return a; }
@compute @workgroup_size(1)
fn main() {
    out = first(out, pure_(out));
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

fn first(a: u32) -> u32 {
    return a;
}

@compute @workgroup_size(1)
fn main() {
    out = first(out);
}
