//! What the writers of GLSL and MSL do alike, before naga prints.

use shaderpass_passes::{ExpandGlslBuiltins, LiftContinues, SimplifyForNaga};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

/// The last passes of both lowerings.
pub fn last_steps() -> PipelineBuilder {
    Pipeline::builder()
        .pass(ExpandGlslBuiltins::new())
        .pass(SimplifyForNaga::new())
        .pass(LiftContinues::new())
}

/// Has `print` make text of a lowered module. Its error becomes one that names the file.
pub fn print<T>(
    module: &Module,
    language: &str,
    print: impl FnOnce(&naga::Module, &naga::valid::ModuleInfo) -> Result<T, String>,
) -> Result<T, Diagnostic> {
    let refusal = |what: &str, origin| {
        let message = format!("the {language} writer does not support this shader: {what}");
        Diagnostic::new(message).at(module.source(), origin, "")
    };
    let prints = |module: &Module, inst| matches!(module.op(inst), Op::DebugPrintf(_));
    if let Some(&call) = module.find_where(prints).first() {
        let fault = refusal("it has a `debugPrintf`", module.origin(call));
        return Err(fault.note("run `printf_to_buffer` first"));
    }
    let (theirs, info) = super::lower_and_export(module)?;
    let entry = module.entry_points().first().map(|&it| module.function_origin(it));
    super::guarded(module.source(), module.inst_count(), || {
        print(&theirs, &info).map_err(|what| refusal(&what, entry.unwrap_or(Origin::Unknown)))
    })
}
