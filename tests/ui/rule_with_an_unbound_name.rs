use shaderpass::prelude::*;

fn main() {
    let _ = rules! { pow(x, 2.0) => x * y; };
}
