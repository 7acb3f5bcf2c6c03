// pipeline: unroll_loops, optimize
@fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
    var sum = x;
    for (var i = 0; i < 2; i++) { for (var j = 1; j <= 2; j++) { sum = sum * x + f32(i + j); } }
    for (var i = 0; i < 4; i++) { if sum > 2.0 { break; } sum += 1.0; }
    for (var i = 0; i < 17; i++) { sum += 1.0; }
    return sum;
}

// ---- expected ----
// remark: not unrolled: it has a break or a continue
// count: unrolled = 2
@fragment
fn paint(@location(0) x: f32) -> @location(0) f32 {
    var sum = x;
    sum = (((x * x + 1.0) * x + 2.0) * x + 2.0) * x + 3.0;
    for (var i = 0; i < 4; i++) {
        let v = sum;
        if v > 2.0 {
            break;
        }
        sum = v + 1.0;
    }
    for (var i = 0; i < 17; i++) {
        sum += 1.0;
    }
    return sum;
}
