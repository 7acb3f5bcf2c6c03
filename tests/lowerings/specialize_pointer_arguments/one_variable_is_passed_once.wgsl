// pipeline: specialize_pointer_arguments
fn sum(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return *a + *b; }
fn f() -> u32 {
    var x = 1u;
    return sum(&x, &x);
}

// ---- expected ----
fn sum(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 {
    return *a + *b;
}

fn f() -> u32 {
    var x = 1u;
    return sum_1(&x);
}

fn sum_1(a: ptr<function, u32>) -> u32 {
    return *a + *a;
}
