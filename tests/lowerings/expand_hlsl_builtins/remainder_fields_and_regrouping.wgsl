// pipeline: expand_hlsl_builtins
enable f16;
fn remainder(x: f32, y: f32) -> f32 { return x % y; }
fn field(x: i32, count: u32) -> i32 { return extractBits(x, 4u, count); }
fn bytes(x: vec4f) -> u32 { return pack4x8unorm(x); }
fn regroup(x: vec2h) -> f32 { return bitcast<f32>(x); }

// ---- expected ----
enable f16;
enable wgpu_int16;

fn remainder(x: f32, y: f32) -> f32 {
    return x - trunc(x / y) * y;
}

fn field(x: i32, count: u32) -> i32 {
    let constant = 4u;
    let v = min(constant, 32u);
    let v_1 = min(count, 32u - v);
    return select((x << (32u - v - v_1)) >> (32u - v_1), 0, v_1 == 0u);
}

fn bytes(x: vec4f) -> u32 {
    let v = (vec4u(vec4u(floor(fma(clamp(x, vec4f(), vec4f(1.0)), vec4f(255.0), vec4f(0.5))))) & vec4u(255u)) << vec4u(0u, 8u, 16u, 24u);
    return v.x | v.y | v.z | v.w;
}

fn regroup(x: vec2h) -> f32 {
    let v = bitcast<vec2<u16>>(x);
    return bitcast<f32>(u32(v.x) | (u32(v.y) << 16u));
}
