#version 450
// Blocks with every layout qualifier, arrays of blocks, and atomics.
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;

struct Inner { vec3 direction; bool is_on; mat2x3 turn; float weights[2]; };
layout(row_major) uniform;
layout(binding = 0, std140) uniform Settings {
    Inner inner[2];
    layout(column_major) mat3 plain;
    layout(offset = 400) bvec2 flags;
    layout(align = 64) float aligned;
    vec4 implied[];
};
layout(binding = 1, scalar) readonly buffer Packed { float first; vec3 points[3]; Inner inner; } packed_one;
layout(set = 1, binding = 0, std140) uniform Several { vec2 scale; } several[2];
layout(push_constant) uniform Push { layout(offset = 16) mat2 turn; float gain[2]; } push;
layout(set = 1, binding = 1, std430) coherent restrict buffer Out {
    uint counters[4];
    layout(align = 64) ivec2 pair;
    Inner copies[2];
    writeonly float rest[];
} results;
shared uint total;
shared Inner kept;

void main() {
    if (gl_WorkGroupID.x > 0) return;
    kept = inner[1];
    results.copies[0] = kept;
    Inner unpacked = packed_one.inner;
    results.copies[1] = unpacked;
    results.copies[0].turn[1].zx = plain[2].xy * push.turn;
    results.rest[0] = aligned + float(flags.y) + implied[2].w + packed_one.points[2].y;
    results.rest[1] = several[1].scale.y * push.gain[1] + results.rest.length();
    total = 3;
    memoryBarrierShared();
    barrier();
    results.counters[0] = atomicAdd(total, 2) + atomicCompSwap(total, 5, 9) + total;
    atomicMax(results.counters[1], 77u);
    atomicXor(results.pair.y, atomicExchange(results.pair.x, -4));
    memoryBarrier();
}
