// pipeline: forward_stores
fn f(n: u32) -> u32 {
    var step = n * 2u;
    var sum = 0u;
    while sum < 9u { sum += step + 1u; }
    return sum + step;
}

// ---- expected ----
fn f(n: u32) -> u32 {
    let v = n * 2u;
    var step = v;
    var sum = 0u;
    loop {
        let v_1 = sum;
        if !(v_1 < 9u) {
            break;
        }
        sum = v_1 + (v + 1u);
    }
    return sum + v;
}
