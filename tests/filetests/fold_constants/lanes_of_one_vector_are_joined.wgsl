// pipeline: fold_constants, eliminate_dead_code
@group(0) @binding(0) var<storage, read_write> out: array<vec4f, 2>;
@group(0) @binding(1) var<uniform> given: vec3f;
@compute @workgroup_size(1)
fn main() {
    let v = given;
    out[0] = vec4(v.x, v.y, v.z, 1.0);
    out[1] = vec4(v.z, v.x, 0.0, v.y);
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: array<vec4f, 2>;
@group(0) @binding(1) var<uniform> given: vec3f;

@compute @workgroup_size(1)
fn main() {
    let v = given;
    out[0] = vec4f(v, 1.0);
    out[1] = vec4f(v.zx, 0.0, v.y);
}
