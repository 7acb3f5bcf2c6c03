use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, locations: &[u32]) {}

fn main() {
    let _ = Module::new();
}
