struct Counters { narrow: atomic<i32>, wide: atomic<u64>, real: atomic<f32> }
@group(0) @binding(0) var<storage, read_write> counters: Counters;
@group(0) @binding(1) var texels: texture_storage_2d<r32uint, atomic>;
@group(0) @binding(2) var wide_texels: texture_storage_2d_array<r64uint, atomic>;
@group(0) @binding(3) @coherent var<storage, read_write> flag: u32;
var<workgroup> local: atomic<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_id) id: vec3u) {
    atomicMax(&counters.wide, 7lu);
    let swap = atomicCompareExchangeWeak(&counters.narrow, 1, atomicSub(&counters.narrow, 2));
    atomicStore(&local, u32(swap.exchanged));
    atomicAdd(&counters.real, atomicExchange(&counters.real, atomicLoad(&counters.real)));
    textureAtomicXor(texels, id.xy, workgroupUniformLoad(&local));
    textureAtomicMin(wide_texels, id.xy, 1, 3lu);
    flag = 1u;
}
