//! Rules.

use shaderpass::prelude::*;

/// Fuses multiplications with additions, and squares without `pow`.
#[pass]
pub fn peephole(module: &mut Module) {
    module.apply(&rules! {
        once(a * b) + c => fma(splat(a), splat(b), c);
        pow(x, 2.0) => x * x;
    });
}
