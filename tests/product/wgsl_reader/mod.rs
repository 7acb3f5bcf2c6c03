//! The WGSL reader, and `check`.

mod browser_rules;
mod errors;
mod meaning;
mod robustness;

use shaderpass::wgsl;

/// A shader that uses most of the grammar.
const TOUR: &str = include_str!("tour.wgsl");

#[track_caller]
fn rewritten(source: &str) -> String {
    wgsl::write(&wgsl::read(source).unwrap()).unwrap()
}
