use shaderpass::prelude::*;

#[pass(allows(ModuleScopeLet))]
fn tidy(_module: &mut Module) {}

fn main() {}
