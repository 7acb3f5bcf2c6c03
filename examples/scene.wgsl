// Each of the five passes finds something to do here.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) shade: f32,
    @location(1) unread: vec2f,
}

@group(0) @binding(0) var<uniform> camera: mat4x4f;

fn project(matrix: mat4x4f, corner: vec2f) -> vec4f {
    return matrix * vec4f(corner, 0.0, 1.0);
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = array(vec2f(-1.0, -1.0), vec2f(3.0, -1.0), vec2f(-1.0, 3.0))[index];
    return Varyings(project(camera, corner), 0.5, corner);
}

@fragment
fn paint(@location(0) shade: f32) -> @location(0) vec4f {
    return vec4f(shade);
}

var<private> group: vec3u;

fn wait() {
    if group.x == 0u {
        workgroupBarrier();
    }
}

@compute @workgroup_size(64)
fn simulate(@builtin(workgroup_id) id: vec3u) {
    group = id;
    wait();
}
