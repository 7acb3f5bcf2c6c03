use shaderpass::prelude::*;

#[pass]
unsafe fn tidy(module: &mut Module) {}

fn main() {
    let _ = Module::new();
}
