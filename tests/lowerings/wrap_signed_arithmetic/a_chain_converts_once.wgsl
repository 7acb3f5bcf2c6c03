// pipeline: wrap_signed_arithmetic
fn f(a: vec2i, b: i32) -> vec2i { return -(a * b + -1); }

// ---- expected ----
fn f(a: vec2i, b: i32) -> vec2i {
    return vec2i(vec2u() - (vec2u(a) * u32(b) + 4294967295u));
}
