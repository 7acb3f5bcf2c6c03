use shaderpass::prelude::*;

#[derive(Clone, OptionValue)]
enum Limit {
    None,
    AtMost(u32),
}

fn main() {}
