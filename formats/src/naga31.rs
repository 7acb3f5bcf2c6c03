//! To and from the IR of naga 31: for wgpu's `ShaderSource::Naga`, and for naga's own writers.
//!
//! ```
//! # use shaderpass_formats::naga31;
//! let theirs = naga31::naga::front::wgsl::parse_str("@compute @workgroup_size(8) fn main() {}")?;
//! let module = naga31::import(&theirs)?;
//! assert_eq!(naga31::export(&module)?.entry_points[0].workgroup_size, [8, 1, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use naga;
use shaderpass_runtime::{Diagnostic, Module};

use crate::via_naga;

/// Validates a naga module, and turns it into ours.
pub fn import(module: &naga::Module) -> Result<Module, Diagnostic> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let size = functions.map(|function| function.expressions.len()).sum::<usize>()
        + module.global_expressions.len();
    via_naga::guarded(None, size, || {
        via_naga::validate(module, None)?;
        via_naga::import(module)
    })
}

/// Turns a module into one that naga's validator accepts.
///
/// naga cannot hold input and output variables, so export before `shader_io_spirv`. Nor can it hold
/// two resources at one binding: run `separate_bindings` first, which says where it moves them.
pub fn export(module: &Module) -> Result<naga::Module, Diagnostic> {
    Ok(via_naga::lower_and_export(module)?.0)
}
