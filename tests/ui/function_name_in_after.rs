use shaderpass::prelude::*;

#[pass(after(promote_initializers))]
fn tidy(_module: &mut Module) {}

fn main() {}
