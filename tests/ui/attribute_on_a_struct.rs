use shaderpass::prelude::*;

#[pass]
struct Tidy;

fn main() {
    let _ = Module::new();
}
