enable wgpu_ray_query;
enable wgpu_ray_query_vertex_return;

@group(0) @binding(0) var scene: acceleration_structure<vertex_return>;
@group(0) @binding(1) var<storage, read_write> out: vec3f;

fn nearer(hit: RayIntersection) -> bool { return hit.t < 10.0; }

@compute @workgroup_size(1)
fn main() {
    for (var bounce = 0u; bounce < 2u; bounce++) {
        var query: ray_query<vertex_return>;
        rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_CULL_OPAQUE, 0xffu, 0.1, 100.0, out, vec3f(0.0, 1.0, 0.0)));
        while rayQueryProceed(&query) {
            let candidate = rayQueryGetCandidateIntersection(&query);
            if candidate.kind == RAY_QUERY_INTERSECTION_AABB {
                rayQueryGenerateIntersection(&query, 5.0);
            } else if nearer(candidate) {
                rayQueryConfirmIntersection(&query);
            } else {
                rayQueryTerminate(&query);
            }
        }
        let hit = rayQueryGetCommittedIntersection(&query);
        out = getCommittedHitVertexPositions(&query)[1] + hit.object_to_world[3] * hit.barycentrics.x;
    }
}
