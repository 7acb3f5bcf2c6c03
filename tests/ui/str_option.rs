use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, name: &str) {}

fn main() {
    let _ = Module::new();
}
