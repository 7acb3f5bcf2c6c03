use shaderpass::prelude::*;

#[pass]
#[allow(non_snake_case)]
fn Tidy(module: &mut Module) {}

fn main() {
    let _ = Module::new();
}
