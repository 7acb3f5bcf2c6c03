use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, (x, y): (u32, u32)) {}

fn main() {
    let _ = Module::new();
}
