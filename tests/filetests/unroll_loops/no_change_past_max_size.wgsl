// pipeline: unroll_loops(max_size=20)
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
    var sum = x;
    for (var i = 0; i < 8; i++) { sum *= x; }
    return sum;
}

// ---- expected ----
// remark: not unrolled: it would grow past `max_size`
// unchanged
