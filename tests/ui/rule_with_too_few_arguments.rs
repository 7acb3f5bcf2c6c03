use shaderpass::prelude::*;

fn main() {
    let _ = rules! { a * b + c => fma(a, b); };
}
