use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, total: &mut u32) {}

fn main() {
    let _ = Module::new();
}
