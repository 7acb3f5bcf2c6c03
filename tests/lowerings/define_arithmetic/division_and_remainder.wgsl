// pipeline: define_arithmetic
fn f(a: u32, b: u32, x: i32, y: i32) { _ = a % b; _ = x / y; _ = x % 3; }

// ---- expected ----
fn f(a: u32, b: u32, x: i32, y: i32) {
    _ = a % select(b, 1u, b == 0u);
    _ = x / select(y, 1, (y == 0) | ((x == i32(-2147483648)) & (y == -1)));
    _ = x - x / 3 * 3;
}
