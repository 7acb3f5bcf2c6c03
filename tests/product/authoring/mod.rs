//! Rules, linking and the rest of what passes are written with.

mod applying_rules;
mod checking_rules;
mod importing;
mod interfaces;
mod places;
mod reading_through_a_builder;
#[cfg(feature = "wgsl-macro")]
mod wgsl_macro;
#[cfg(feature = "wgsl-macro")]
mod writing_a_pass;

use shaderpass::{Module, wgsl};

#[track_caller]
fn read(source: &str) -> Module {
    wgsl::read(source).unwrap()
}

#[track_caller]
fn written(module: &Module) -> String {
    wgsl::write(module).unwrap()
}
