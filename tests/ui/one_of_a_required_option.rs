use shaderpass::prelude::*;

#[pass(one_of(first, second))]
fn tidy(_module: &mut Module, first: Option<u32>, second: u32) {
    let _ = (first, second);
}

fn main() {}
