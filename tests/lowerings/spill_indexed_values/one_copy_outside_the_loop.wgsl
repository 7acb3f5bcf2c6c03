// pipeline: spill_indexed_values
fn f(m: mat2x2f) { for (var i = 0; i < 2; i++) { _ = m[i] + m[1 - i]; } }

// ---- expected ----
fn f(m: mat2x2f) {
    var indexed = m;
    for (var i = 0; i < 2; i++) {
        _ = indexed[i] + indexed[1 - i];
    }
}
