use shaderpass::prelude::*;

#[pass]
fn tidy(_module: &mut Module) -> Result<(), u32> {
    Ok(())
}

fn main() {
    let _ = Module::new();
}
