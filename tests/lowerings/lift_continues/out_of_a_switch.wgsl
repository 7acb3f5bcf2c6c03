// pipeline: lift_continues
fn f() {
    for (var i = 0; i < 4; i++) {
        switch i {
            case 1 { continue; }
            default {}
        }
    }
}

// ---- expected ----
fn f() {
    for (var i = 0; i < 4; i++) {
        var continues = false;
        switch i {
            case 1: {
                continues = true;
                break;
            }
            default: {
            }
        }
        if continues {
            continue;
        }
    }
}
