// pipeline: eliminate_dead_code(resources=true)
@group(0) @binding(0) var<uniform> gain: f32;
@group(0) @binding(1) var unused: sampler;
override spare = 1;
@fragment
fn paint(@location(0) x: f32) {
    let y = x * gain;
}

// ---- expected ----
override spare: i32 = 1;

@fragment
fn paint(@location(0) x: f32) {}
