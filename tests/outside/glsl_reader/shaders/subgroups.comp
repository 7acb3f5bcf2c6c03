#version 450
// Subgroup functions and variables.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uvec4 o[]; };

void main() {
    uint x = gl_SubgroupInvocationID * 3 + 1, at = gl_GlobalInvocationID.x * 4;
    uvec4 odd = subgroupBallot(x % 2 == 1);
    subgroupBarrier();
    o[at] = uvec4(subgroupAdd(x), subgroupInclusiveMax(x ^ 5), subgroupExclusiveOr(x), subgroupElect());
    o[at + 1] = uvec4(subgroupBallotBitCount(odd), subgroupBallotFindMSB(odd), subgroupBallotBitExtract(odd, 2), gl_SubgroupLtMask.x);
    o[at + 2] = uvec4(subgroupBroadcast(x, 1), subgroupShuffleXor(x, 1), subgroupQuadSwapVertical(x), subgroupBroadcastFirst(x));
    o[at + 3] = uvec4(subgroupAll(x > 1), subgroupAllEqual(x), gl_NumSubgroups, gl_SubgroupID);
}
