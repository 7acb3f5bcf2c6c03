// pipeline: specialize_pointer_arguments
fn clear(p: ptr<function, u32>) { *p = 0u; }
fn f(i: i32) { var all: array<u32, 2>; let p = &all[i]; clear(p); }

// ---- expected ----
fn clear(p: ptr<function, u32>) {
    *p = 0u;
}

fn f(i: i32) {
    var all: array<u32, 2>;
    clear_1(&all, i);
}

fn clear_1(p: ptr<function, array<u32, 2>>, index: i32) {
    (*p)[index] = 0u;
}
