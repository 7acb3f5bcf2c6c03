fn f(a: i32, b: i32, c: i32, p: bool) -> bool {
    let sums = ((a + b) + c) - (a - b) + ((a * b) / (b * c));
    let bits = ((a & b) & c) | ((a ^ b) << (u32(c) + 1u));
    let signs = -(-a) - (-1) + (~(~b));
    let template_like = select((a < b), p, (c > a));
    return ((a < b) && p) || (!(p && (a == (b >> 1u))));
}

// ---- expected ----
fn f(a: i32, b: i32, c: i32, p: bool) -> bool {
    let sums = a + b + c - (a - b) + a * b / (b * c);
    let bits = (a & b & c) | ((a ^ b) << (u32(c) + 1u));
    let signs = -(-a) - -1 + ~(~b);
    let template_like = select((a < b), p, c > a);
    return (a < b && p) || !(p && a == (b >> 1u));
}
