// pipeline: optimize
@group(0) @binding(0) var<storage, read_write> out: u32;
fn spin() -> u32 {
    for (var i = 0; i < 3; out++) {}
    return 1u;
}

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> out: u32;

fn spin() -> u32 {
    loop {
        if false { break; }
        continuing {
            out++;
        }
    }
    return 1u;
}
