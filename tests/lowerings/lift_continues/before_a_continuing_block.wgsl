// pipeline: lift_continues
fn f(stop: i32) {
    var i = 0;
    loop {
        let old = i;
        if old == 2 { continue; }
        if old == stop { break; }
        continuing {
            i++;
            break if old > 5;
        }
    }
}

// ---- expected ----
fn f(stop: i32) {
    var i = 0;
    loop {
        let old = i;
        let v = old == 2;
        var breaks = false;
        loop {
            if v {
                break;
            }
            if old == stop {
                breaks = true;
                break;
            }
            break;
        }
        if breaks {
            break;
        }
        continuing {
            i++;
            break if old > 5;
        }
    }
}
