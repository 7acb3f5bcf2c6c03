use shaderpass::prelude::*;

fn main() {
    let _ = rules! { x * 1 => x x + 0 => x; };
}
