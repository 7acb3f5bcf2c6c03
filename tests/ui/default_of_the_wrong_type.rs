use shaderpass::prelude::*;

#[pass]
fn tidy(_module: &mut Module, #[option(default = "many")] _max: u32) {}

fn main() {}
