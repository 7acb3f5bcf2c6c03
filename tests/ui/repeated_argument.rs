use shaderpass::prelude::*;

#[pass(allows(ModuleScopeLets), allows(ShaderIoVariables))]
fn tidy(_module: &mut Module) {}

fn main() {}
