// pipeline: forward_stores
fn f(n: u32) -> u32 {
    var step = n * 2u;
    var sum = 0u;
    while sum < 9u { sum += step + 1u; }
    return sum + step;
}
