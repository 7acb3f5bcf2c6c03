// pipeline: expand_spirv_builtins
fn f(n: vec2i, x: u32, v: vec4i) { _ = dot(n, n); _ = countLeadingZeros(x); _ = pack4xI8Clamp(v); _ = unpack4xI8(x); }

// ---- expected ----
fn f(n: vec2i, x: u32, v: vec4i) {
    let v_1 = n * n;
    _ = v_1.x + v_1.y;
    _ = u32(31u - firstLeadingBit(u32(x)));
    let v_2 = (vec4u(clamp(v, vec4i(-128), vec4i(127))) & vec4u(255u)) << vec4u(0u, 8u, 16u, 24u);
    _ = v_2.x | v_2.y | v_2.z | v_2.w;
    _ = vec4i(vec4u(x) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u);
}
