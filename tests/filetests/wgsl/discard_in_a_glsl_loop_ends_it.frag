// to: wgsl
#version 450
layout(location = 0) in float x;
void main() { while (true) { if (x < 0.5) { discard; } else { break; } } }

// ---- expected ----
@fragment
fn main(@location(0) x: f32) {
    loop {
        if x < 0.5 {
            discard;
            return;
        } else {
            break;
        }
    }
}
