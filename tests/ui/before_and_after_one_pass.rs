use shaderpass::prelude::*;

#[pass(after(PassMatrixByPointer), before(PassMatrixByPointer))]
fn tidy(_module: &mut Module) {}

fn main() {}
