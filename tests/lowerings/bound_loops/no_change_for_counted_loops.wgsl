// pipeline: bound_loops
fn f(n: u32) {
    for (var i = 0u; i < n; i++) {}
    for (var i = 9; i >= 0; i -= 2) {}
}

// ---- expected ----
// unchanged
