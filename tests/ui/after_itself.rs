use shaderpass::prelude::*;

#[pass(after(Tidy))]
fn tidy(_module: &mut Module) {}

fn main() {}
