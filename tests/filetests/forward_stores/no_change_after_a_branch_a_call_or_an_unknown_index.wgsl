// pipeline: forward_stores
var<private> p: u32;
fn set_() { p = 2u; }
fn f(i: u32) -> u32 {
    var a = 1u;
    var v = vec2u();
    p = 1u;
    if i > 0u { a = 2u; }
    v[i] = 3u;
    set_();
    return a + v.x + p;
}

// ---- expected ----
// unchanged
