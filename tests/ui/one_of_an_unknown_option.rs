use shaderpass::prelude::*;

#[pass(one_of(first, secnod))]
fn tidy(_module: &mut Module, first: Option<u32>, second: Option<u32>) {
    let _ = (first, second);
}

fn main() {}
