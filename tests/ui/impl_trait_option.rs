use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, name: impl ToString) {}

fn main() {
    let _ = Module::new();
}
