// pipeline: lift_continues
fn f() {
    for (var i = 0; i < 4; i++) {
        if i == 2 { continue; }
    }
}

// ---- expected ----
// unchanged
