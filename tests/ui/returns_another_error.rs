use shaderpass::prelude::*;

#[pass]
fn tidy(module: &mut Module) -> Result<(), String> {
    Ok(())
}

fn main() {
    let _ = Module::new();
}
