use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module, #[cfg(unix)] max: u32) {}

fn main() {
    let _ = Module::new();
}
