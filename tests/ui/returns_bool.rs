use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module) -> bool {
    true
}

fn main() {
    let _ = Module::new();
}
