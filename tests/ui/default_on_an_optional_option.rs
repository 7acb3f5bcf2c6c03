use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, #[option(default = 1)] max: Option<u32>) {}

fn main() {
    let _ = Module::new();
}
