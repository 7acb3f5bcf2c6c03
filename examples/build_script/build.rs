//! Transforms `shade.wgsl` when the crate is built. An error in it fails the build, with its line.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use shaderpass::prelude::*;
use shaderpass::wgsl;

/// Rewrites `pow(x, 2.0)` as `x * x`, which is also defined for a negative `x`.
#[pass(changes_behavior)]
fn square_by_multiplying(module: &mut Module) {
    module.rewrite(|b, call: BuiltinCall| match (call.function, &call.args[..]) {
        (BuiltinFn::Pow, &[x, exponent]) if b.as_literal(exponent)?.as_float()? == 2.0 => {
            Some(b.mul(x, x))
        }
        _ => None,
    });
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shade.wgsl");
    let mut module = wgsl::read_named("shade.wgsl", &fs::read_to_string("shade.wgsl")?)?;
    pipeline![SquareByMultiplying::new(), PassMatrixByPointer::new()]?.run(&mut module)?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("shade.wgsl"), wgsl::write(&module)?)?)
}
