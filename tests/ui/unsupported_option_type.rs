use shaderpass::prelude::*;

struct Settings;

#[pass]
fn tidy(_module: &mut Module, _settings: Settings) {}

fn main() {}
