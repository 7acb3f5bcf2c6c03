// WGSL has no name for the result of modf, yet a variable can hold one, and a pass can split its
// declaration from its first value.
// expect: 2 5 3

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    var parts = modf(2.5 + f32(zero));
    let both = array(parts, modf(3.25 + f32(zero)));
    out[0] = u32(parts.whole);
    parts = both[1];
    out[1] = u32(20.0 * parts.fract);
    out[2] = u32(frexp(5.0 + f32(zero)).exp);
}
