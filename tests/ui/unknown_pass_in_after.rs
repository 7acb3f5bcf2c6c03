use shaderpass::prelude::*;

#[pass(after(Prepare))]
fn tidy(_module: &mut Module) {}

fn main() {}
