use shaderpass::prelude::*;

fn main() {
    let _ = wgsl! {
        fn half(x: f32, n: u32) -> f32 { return sqrt(n); }
    };
}
