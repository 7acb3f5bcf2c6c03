use shaderpass::prelude::*;

#[pass]
fn tidy(_module: &mut Module, #[option(default = true)] run: bool) {
    let _ = run;
}

fn main() {}
