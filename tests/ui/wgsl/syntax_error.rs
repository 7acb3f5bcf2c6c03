use shaderpass::prelude::*;

fn main() {
    let _ = wgsl! {
        fn half(x: f32) -> f32 { return x * ; }
    };
}
