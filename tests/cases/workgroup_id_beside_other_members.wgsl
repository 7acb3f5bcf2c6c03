// The workgroup id shares a struct with a non-uniform builtin, and is stored as a signed vector.
// expect: 10 11

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

struct Ids { @builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u }
var<private> id: vec3i;

fn wait() { if id.x < 2 { workgroupBarrier(); } }
fn place(ids: Ids) -> u32 { return ids.group.x + ids.lane; }

@compute @workgroup_size(1)
fn main(ids: Ids) {
    id = bitcast<vec3i>(ids.group);
    wait();
    out[place(ids)] = 10u + u32(id.x);
}
