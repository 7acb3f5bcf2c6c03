//! Finds passes of other crates by name alone, whatever the linker and the optimiser do.

#![forbid(unsafe_code)]
#![deny(warnings)]

use my_passes as _;
use shaderpass::prelude::*;

#[pass]
fn contested(_module: &mut Module) {}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut module = Module::new();
    let text = "add_flag(home=workgroup), two_flags, my_passes::contested, promote_initializers";
    text.parse::<Pipeline>()?.run(&mut module)?;
    assert_eq!(module.globals().len(), 3);

    let clash = "contested".parse::<Pipeline>().expect_err("two crates have this name").to_string();
    assert!(clash.contains("`host::contested`, at host/src/main.rs:"), "{clash}");
    assert!(clash.contains("`my_passes::contested`, at passes/src/lib.rs:"), "{clash}");
    println!("found by name");
    Ok(())
}
