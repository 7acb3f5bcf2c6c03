// to: wgsl
#version 450
layout(location = 0) in float x;
void main() { while (true) { if (x < 0.5) { discard; } else { break; } } }

// ---- expected ----
var<private> x: f32;

fn main_body() {
    loop {
        if false {
            break;
        }
        if x < 0.5 {
            discard;
            return;
        } else {
            break;
        }
    }
}

@fragment
fn main(@location(0) x_1: f32) {
    x = x_1;
    main_body();
}
