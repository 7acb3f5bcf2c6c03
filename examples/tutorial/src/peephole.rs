use shaderpass::prelude::*;

fn cheaper_forms() -> Rules {
    rules! {
        pow(x, 2.0) => x * x;
        x / 2 => x >> 1 where x: uint;
    }
}

/// Uses cheaper forms of common arithmetic.
#[pass]
pub fn peephole(module: &mut Module) {
    module.apply(&cheaper_forms());
}

#[test]
fn both_sides_of_each_rule_agree() {
    cheaper_forms().check().unwrap();
}
