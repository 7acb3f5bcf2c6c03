use shaderpass::prelude::*;

#[pass(after(PassMatrixByPointer))]
fn tidy(_module: &mut Module) {}

fn main() {
    let _ = pipeline![Tidy::new(), PassMatrixByPointer::new()];
}
