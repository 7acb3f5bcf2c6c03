// to: hlsl
var<private> n: u32;
fn next() -> u32 {
    n++;
    return n;
}
fn f() -> bool { return n + next() > next() && next() > 1u; }

// ---- expected ----
static uint n = 0u;

uint next() {
    n++;
    return n;
}

bool f() {
    uint v = n;
    uint v_1 = next();
    uint v_2 = next();
    bool v_3 = false;
    if (v + v_1 > v_2) {
        uint v_4 = next();
        v_3 = v_4 > 1u;
    } else {
        v_3 = false;
    }
    return v_3;
}
