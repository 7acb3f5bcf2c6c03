use shaderpass::prelude::*;

#[pass]
fn tidy() {}

fn main() {
    let _ = Module::new();
}
