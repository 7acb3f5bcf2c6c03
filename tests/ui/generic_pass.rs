use shaderpass::prelude::*;

#[pass]
fn tidy<T>(module: &mut Module, value: T) {}

fn main() {
    let _ = Module::new();
}
