// pipeline: clamp_indices
fn f(a: array<u32, 8>, start: i32) {
    for (var i = 0; i <= 8; i++) { _ = a[i]; }
    for (var i = start; i < 8; i++) { _ = a[i]; }
    for (var i = 0; i < 8; i++) { i += 1; _ = a[i]; }
}

// ---- expected ----
fn f(a: array<u32, 8>, start: i32) {
    for (var i = 0; i <= 8; i++) {
        _ = a[min(u32(i), 7u)];
    }
    for (var i = start; i < 8; i++) {
        _ = a[min(u32(i), 7u)];
    }
    for (var i = 0; i < 8; i++) {
        i++;
        _ = a[min(u32(i), 7u)];
    }
}
