use shaderpass::prelude::*;

#[pass(name = "tidy up")]
fn tidy(_module: &mut Module) {}

fn main() {}
