// pipeline: printf_to_buffer
enable wgpu_debug_printf;
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
    if x > 0.0 {
        debugPrintf("%f", x);
    }
    return sqrt(x);
}

// ---- expected ----
// remark: at 3:0, bind a zeroed storage buffer of at least 12 bytes
struct Printed {
    taken: atomic<u32>,
    dropped: atomic<u32>,
    words: array<u32>,
}

@group(3) @binding(0) var<storage, read_write> printed: Printed;

@fragment
fn paint(@location(0) x: f32) -> @location(0) f32 {
    if x > 0.0 {
        let v = bitcast<u32>(f32(x));
        let v_1 = reserve_message(2u);
        if v_1 != 4294967295u {
            printed.words[v_1] = 1u;
            printed.words[v_1 + 1u] = v;
        }
    }
    return sqrt(x);
}

fn reserve_message(length: u32) -> u32 {
    let v = arrayLength(&printed.words);
    if atomicLoad(&printed.taken) < v {
        let start = atomicAdd(&printed.taken, length);
        if start + length <= v {
            return start;
        }
    }
    atomicAdd(&printed.dropped, 1u);
    return 4294967295u;
}
