enable wgpu_debug_printf;

@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
    if data[i] != 0.0 {
        data[i] = sqrt(data[i]);
        debugPrintf("root %u is %f", i, data[i]);
    }
}
