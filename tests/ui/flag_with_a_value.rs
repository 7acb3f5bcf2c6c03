use shaderpass::prelude::*;

#[pass(drops_outputs = true)]
fn tidy(_module: &mut Module) {}

fn main() {}
