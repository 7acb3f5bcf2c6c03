// pipeline: fold_constants
fn f(x: u32) -> u32 {
    let mode = 1;
    switch mode {
        case 1 {
            if x > 3u { break; }
            return x;
        }
        default { return 0u; }
    }
    return 3u;
}

// ---- expected ----
fn f(x: u32) -> u32 {
    switch 1 {
        default: {
            if x > 3u {
                break;
            }
            return x;
        }
    }
    return 3u;
}
