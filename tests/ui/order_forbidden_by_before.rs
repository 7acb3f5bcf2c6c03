use shaderpass::prelude::*;

#[pass(before(PassMatrixByPointer))]
fn tidy(_module: &mut Module) {}

fn main() {
    let _ = pipeline![PassMatrixByPointer::new(), Tidy::new()];
}
