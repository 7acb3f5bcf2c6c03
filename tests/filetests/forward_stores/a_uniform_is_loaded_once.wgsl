// pipeline: forward_stores
@group(0) @binding(0) var<uniform> size: vec2f;
fn f() -> vec2f { return size * size.x; }

// ---- expected ----
@group(0) @binding(0) var<uniform> size: vec2f;

fn f() -> vec2f {
    let v = size;
    return v * v.x;
}
