use shaderpass::prelude::*;

#[pass]
fn tidy(_module: &mut Module) {}

fn main() {
    let _ = pipeline![PromoteInitializers::new(), Tidy::new()];
}
