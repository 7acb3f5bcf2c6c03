use shaderpass::prelude::*;

#[pass(adds(ModuleScopeLets), removes(ModuleScopeLets))]
fn tidy(_module: &mut Module) {}

fn main() {}
