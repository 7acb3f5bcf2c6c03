// pipeline: fold_constants
fn f() -> vec3i {
    let zero = 0;
    let most = 2147483647;
    return vec3(7 / zero, most + 1, countOneBits(most));
}
