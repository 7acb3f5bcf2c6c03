// pipeline: count_coverage
enable wgpu_debug_printf;
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
    if x > 0.0 {
        debugPrintf("%f", x);
    }
    return sqrt(x);
}

// ---- expected ----
// remark: at 3:0, bind a zeroed storage buffer of at least 12 bytes
enable wgpu_debug_printf;

@group(3) @binding(0) var<storage, read_write> coverage: array<atomic<u32>, 3>;

@fragment
fn paint(@location(0) x: f32) -> @location(0) f32 {
    atomicAdd(&coverage[0], 1u);
    if x > 0.0 {
        atomicAdd(&coverage[1], 1u);
        debugPrintf("%f", x);
    }
    atomicAdd(&coverage[2], 1u);
    return sqrt(x);
}
