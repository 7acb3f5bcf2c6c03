use shaderpass::prelude::*;

struct Tidy;

impl Tidy {
    #[pass]
    fn run(&self, module: &mut Module) {}
}

fn main() {}
