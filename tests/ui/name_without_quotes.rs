use shaderpass::prelude::*;

#[pass(name = clean)]
fn tidy(_module: &mut Module) {}

fn main() {}
