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
use shaderpass_passes::{
    AlignUniformBuffers, MergeComponents, SeparateBindings, SpecializePointerArguments,
};
use shaderpass_runtime::ir::{AddressSpace, Capabilities, Capability, Origin};
use shaderpass_runtime::{Diagnostic, Module, Pipeline};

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
    module.validate_with(Capabilities::of(&[Capability::ModuleScopeLets])).map_err(|fault| {
        fault.note("naga takes valid IR, without the variables that `shader_io_spirv` makes")
    })?;
    let is_refused = |param| {
        module
            .target(param)
            .is_some_and(|to| !matches!(to.space, AddressSpace::Function | AddressSpace::Private))
    };
    let mut steps = Pipeline::builder()
        .pass(SeparateBindings::new())
        .pass(MergeComponents::new())
        .pass(AlignUniformBuffers::new());
    if module.functions().into_iter().flat_map(|function| module.params(function)).any(is_refused) {
        steps = steps.pass(SpecializePointerArguments::new());
    }
    let (module, report) = steps.build()?.transform(module.clone())?;
    if let Some(shared) = report.result::<SeparateBindings>().and_then(|moved| moved.first()) {
        let message = format!("naga cannot hold two resources at the binding {}", shared.from);
        let fault = Diagnostic::new(message).at(module.source(), Origin::Unknown, "");
        return Err(fault.note("run `separate_bindings` first"));
    }
    via_naga::guarded(module.source(), module.inst_count(), || via_naga::export(&module))
}
