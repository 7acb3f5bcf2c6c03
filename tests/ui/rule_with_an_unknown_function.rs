use shaderpass::prelude::*;

fn main() {
    let _ = rules! { inversesqrt(x) => 1.0 / sqrt(x); };
}
