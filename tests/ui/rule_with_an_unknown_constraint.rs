use shaderpass::prelude::*;

fn main() {
    let _ = rules! { x - x => 0 where x: flaot; };
}
