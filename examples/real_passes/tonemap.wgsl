struct Curve { a: f32, b: f32, c: f32, d: f32, e: f32 }

const ACES = Curve(2.51, 0.03, 2.43, 0.59, 0.14);

override exposure: f32 = 1.0;

fn curve(x: f32, k: Curve) -> f32 {
    return saturate(x * (k.a * x + k.b) / (x * (k.c * x + k.d) + k.e));
}

fn tonemap(color: vec4f) -> vec4f {
    var out = color;
    for (var i = 0; i < 3; i++) {
        out[i] = curve(color[i] * exposure, ACES);
    }
    return out;
}
