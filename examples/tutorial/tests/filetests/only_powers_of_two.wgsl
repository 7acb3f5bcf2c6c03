// pipeline: multiply_by_reciprocal
fn average(a: f32, b: f32) -> f32 { return (a + b) / 2.0; }
fn third(a: f32) -> f32 { return a / 3.0; }

// ---- expected ----
// remark: 1/3 is not exact
fn average(a: f32, b: f32) -> f32 {
    return (a + b) * 0.5;
}

fn third(a: f32) -> f32 {
    return a / 3.0;
}
