// pipeline: inline_functions(max_size=1)
fn twice(x: u32) -> u32 { return x + x; }
@diagnostic(off, derivative_uniformity)
fn once() {}
fn f(x: u32) -> u32 {
    once();
    return twice(twice(x));
}

// ---- expected ----
// unchanged
