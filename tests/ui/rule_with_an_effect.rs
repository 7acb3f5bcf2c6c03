use shaderpass::prelude::*;

fn main() {
    let _ = rules! { atomicAdd(p, 0) => 0; };
}
