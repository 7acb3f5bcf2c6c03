use shaderpass::prelude::*;

#[pass]
fn tidy(max: u32, module: &mut Module) {}

fn main() {
    let _ = Module::new();
}
