use shaderpass::prelude::*;

#[pass]
fn tidy(module: &Module) {}

fn main() {
    let _ = Module::new();
}
