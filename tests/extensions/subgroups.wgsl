@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(32)
fn main(
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_id) group: u32,
    @builtin(num_subgroups) count: u32,
) {
    subgroupBarrier();
    out[0] = subgroupBallot(lane < size).x + subgroupBallot().y + subgroupAdd(1u);
    out[1] = subgroupExclusiveMul(group) + subgroupInclusiveAdd(count) + subgroupXor(lane);
    out[2] = subgroupBroadcast(lane, 2u) + subgroupBroadcastFirst(lane) + subgroupShuffle(lane, size - 1u);
    out[3] = subgroupShuffleUp(lane, 1u) + subgroupShuffleDown(lane, 1u) + subgroupShuffleXor(lane, 1u);
    out[4] = quadBroadcast(lane, 1u) + quadSwapX(lane) + quadSwapY(lane) + quadSwapDiagonal(lane);
    out[5] = u32(subgroupAll(lane > 0u) || subgroupAny(lane > 1u));
    _ = subgroupMin(lane);
}
