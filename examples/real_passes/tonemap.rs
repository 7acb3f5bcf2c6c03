//! Linking a helper that is written in WGSL. `wgsl!` does the same for one in the Rust file.

use shaderpass::prelude::*;
use shaderpass::wgsl;

/// Tone-maps the first colour of each fragment entry point.
#[pass(changes_behavior)]
pub fn inject_tonemap(module: &mut Module) -> PassResult {
    let library = wgsl::read_named("tonemap.wgsl", include_str!("tonemap.wgsl"))?;
    let tonemap = module.import(&library, "tonemap")?;
    for entry in module.entry_points_of(Stage::Fragment) {
        module.wrap_output(entry, Io::location(0), |b, color| b.operand(b.call(tonemap, [color])));
    }
    Ok(())
}
