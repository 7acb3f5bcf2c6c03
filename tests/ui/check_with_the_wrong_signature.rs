use shaderpass::prelude::*;

fn is_tidy(_: &Module) -> bool {
    true
}

#[pass(ensures(is_tidy))]
fn tidy(_module: &mut Module) {}

fn main() {}
