// pipeline: fold_constants
fn f(x: u32) -> u32 {
    let mode = 2;
    var y = x;
    switch mode {
        case 2 { y += 1u; }
        default { y = 0u; }
    }
    if mode > 1 { return y; }
    return 9u;
}

// ---- expected ----
fn f(x: u32) -> u32 {
    var y = x;
    y++;
    return y;
}
