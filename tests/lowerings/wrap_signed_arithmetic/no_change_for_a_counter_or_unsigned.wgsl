// pipeline: wrap_signed_arithmetic
fn f(n: i32, x: u32) -> u32 {
    for (var i = 0; i < n; i++) {}
    return x * x;
}

// ---- expected ----
// unchanged
