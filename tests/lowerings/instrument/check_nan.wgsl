// pipeline: check_nan
enable wgpu_debug_printf;
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
    if x > 0.0 {
        debugPrintf("%f", x);
    }
    return sqrt(x);
}

// ---- expected ----
// remark: at 3:0, bind a zeroed storage buffer of at least 8 bytes
enable wgpu_debug_printf;

struct FirstNan {
    line: atomic<u32>,
    site: u32,
}

@group(3) @binding(0) var<storage, read_write> first_nan: FirstNan;

@fragment
fn paint(@location(0) x: f32) -> @location(0) f32 {
    if x > 0.0 {
        debugPrintf("%f", x);
    }
    let v = sqrt(x);
    if (bitcast<u32>(v) & 2139095040u) == 2139095040u {
        report_nan(7u, 0u);
    }
    return v;
}

fn report_nan(line: u32, site: u32) {
    loop {
        let v = atomicCompareExchangeWeak(&first_nan.line, 0u, line);
        let v_1 = v.exchanged;
        if v_1 {
            first_nan.site = site;
        }
        if v_1 | (v.old_value != 0u) {
            break;
        }
    }
}
