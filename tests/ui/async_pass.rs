use shaderpass::prelude::*;

#[pass]
async fn tidy(module: &mut Module) {}

fn main() {
    let _ = Module::new();
}
