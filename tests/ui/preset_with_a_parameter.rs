use shaderpass::prelude::*;

#[preset]
fn mobile(_level: u32) -> PipelineBuilder {
    Pipeline::builder()
}

fn main() {}
