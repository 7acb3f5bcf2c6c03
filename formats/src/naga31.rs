//! To and from the IR of naga 31: for wgpu's `ShaderSource::Naga`, and for naga's own writers.
//!
//! ```
//! # use shaderpass_formats::naga31;
//! let theirs = naga31::naga::front::wgsl::parse_str("@compute @workgroup_size(8) fn main() {}")?;
//! let module = naga31::import(&theirs)?;
//! assert_eq!(naga31::export(&module)?.entry_points[0].workgroup_size, [8, 1, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;

pub use naga;
use shaderpass_runtime::ir::{AddressSpace, Capabilities, Capability};
use shaderpass_runtime::{Diagnostic, Module};

use crate::via_naga::{self, Dialect};

/// Validates a naga module, and turns it into ours.
pub fn import(module: &naga::Module) -> Result<Module, Diagnostic> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let size = functions.map(|function| function.expressions.len()).sum::<usize>()
        + module.global_expressions.len();
    via_naga::guarded(None, size, || {
        via_naga::validate(module, None)
            .and_then(|()| via_naga::import(module, None, Dialect::Wgsl))
    })
}

/// Turns a module into one that naga's validator accepts.
///
/// naga cannot hold input and output variables, so export before `shader_io_spirv`.
pub fn export(module: &Module) -> Result<naga::Module, Diagnostic> {
    module.validate_with(Capabilities::of(&[Capability::ModuleScopeLets])).map_err(|fault| {
        fault.note("naga takes valid IR, without the variables that `shader_io_spirv` makes")
    })?;
    let is_refused = |param| {
        module
            .target(param)
            .is_some_and(|to| !matches!(to.space, AddressSpace::Function | AddressSpace::Private))
    };
    let mut module = Cow::Borrowed(module);
    if module.functions().into_iter().flat_map(|function| module.params(function)).any(is_refused) {
        shaderpass_passes::specialize_pointer_arguments(module.to_mut())?;
    }
    via_naga::guarded(module.source(), module.inst_count(), || via_naga::export(&module))
}
