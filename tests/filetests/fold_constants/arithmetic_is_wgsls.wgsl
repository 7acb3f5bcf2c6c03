// pipeline: fold_constants
fn f() -> vec3i {
    let one = 1;
    let most = 2147483647;
    return vec3(7 / (one - 1), most + 1, countOneBits(most));
}

// ---- expected ----
fn f() -> vec3i {
    return vec3i(7, i32(-2147483648), 31);
}
