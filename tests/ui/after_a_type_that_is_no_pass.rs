use shaderpass::prelude::*;

struct Prepare;

#[pass(after(Prepare))]
fn tidy(_module: &mut Module) {}

fn main() {}
