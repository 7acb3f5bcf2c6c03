// pipeline: optimize
var<private> uv: vec2f;
var<private> colour: vec4f;
fn body() {
    var t: vec4f;
    t.x = uv.y;
    t.y = uv.x;
    t = vec4(t.x, t.y, t.z, 1.0);
    colour = t * 1.0;
}
@fragment
fn paint(@location(0) at: vec2f) -> @location(0) vec4f {
    uv = at;
    body();
    return colour;
}

// ---- expected ----
@fragment
fn paint(@location(0) at: vec2f) -> @location(0) vec4f {
    return vec4f(at.yx, 0.0, 1.0);
}
