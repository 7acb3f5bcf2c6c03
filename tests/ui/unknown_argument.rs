use shaderpass::prelude::*;

#[pass(alows(ModuleScopeLets))]
fn tidy(_module: &mut Module) {}

fn main() {
    tidy(&mut Module::new()).unwrap();
}
