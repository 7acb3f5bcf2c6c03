use shaderpass::prelude::*;

#[pass(allows("ModuleScopeLets"))]
fn tidy(_module: &mut Module) {}

fn main() {}
