var<private> level: f32;
var<private> other: f32;
fn f(other: f32, step: f32) -> f32 {
    let before = level;
    { let level = other; let min = min(level, step); _ = min + before; }
    return level;
}

// ---- expected ----
var<private> level: f32;
var<private> other: f32;

fn f(other: f32, step: f32) -> f32 {
    let before = level;
    let level_1 = other;
    let min_1 = min(level_1, step);
    _ = min_1 + before;
    return level;
}
