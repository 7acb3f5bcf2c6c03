fn f(n: u32, p: ptr<function, u32>) {
    for (var i = 0u; i < n; i++) { if i == 1u { continue; } else if i == 2u { break; } else { (*p)--; } }
    for (var i = n; i > 0u && *p < 9u; i /= 2u) { *p += i; }
    while *p > n { *p >>= 1u; }
    loop { let old = *p; continuing { *p = n; break if old > 3u; } }
    switch n { case 1u, 2u: { return; } case 3u, default: { if n > 5u { break; } *p = 0u; } }
}

// ---- expected ----
fn f(n: u32, p: ptr<function, u32>) {
    for (var i = 0u; i < n; i++) {
        if i == 1u {
            continue;
        } else if i == 2u {
            break;
        } else {
            (*p)--;
        }
    }
    for (var i = n; i > 0u && *p < 9u; i /= 2u) {
        *p += i;
    }
    while *p > n {
        *p >>= 1u;
    }
    loop {
        let old = *p;
        continuing {
            *p = n;
            break if old > 3u;
        }
    }
    switch n {
        case 1u, 2u: {
            return;
        }
        case 3u, default: {
            if n > 5u {
                break;
            }
            *p = 0u;
        }
    }
}
