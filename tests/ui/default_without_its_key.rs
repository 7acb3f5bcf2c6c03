use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, #[option(64)] max: u32) {}

fn main() {
    let _ = Module::new();
}
