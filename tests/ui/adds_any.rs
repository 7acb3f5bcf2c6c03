use shaderpass::prelude::*;

#[pass(adds(any))]
fn tidy(_module: &mut Module) {}

fn main() {}
