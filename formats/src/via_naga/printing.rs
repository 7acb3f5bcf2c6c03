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

/// Fails if there is something that a language lacks: its place, and its name.
pub fn refuse(
    module: &Module,
    language: &str,
    found: Option<(Origin, String)>,
) -> Result<(), Diagnostic> {
    found.map_or(Ok(()), |(origin, what)| Err(refusal(module, language, origin, &what)))
}

pub fn refusal(module: &Module, language: &str, origin: Origin, what: &str) -> Diagnostic {
    let message = format!("the {language} writer does not support {what}");
    Diagnostic::new(message).at(module.source(), origin, "")
}

/// The first instruction that has to do with a type that passes a test, and the name of that type.
pub fn first_of_type(module: &Module, test: impl Fn(TypeKind) -> bool) -> Option<(Origin, String)> {
    let holds = module.types_holding(|ty| test(module.type_kind(ty)));
    module.find_all::<Inst>().into_iter().find_map(|inst| {
        let values = module.result(inst).into_iter().chain(module.operands(inst).iter().copied());
        let mut ty = values.map(|value| module.ty(value)).find(|&ty| holds[ty])?;
        while let Some(part) = module.type_parts(ty).find(|&part| holds[part]) {
            ty = part;
        }
        Some((module.origin(inst), format!("a `{}`", module.type_name(ty))))
    })
}

/// Has `print` make text of a lowered module. Its error becomes one that names the file.
pub fn print<T>(
    module: &Module,
    language: &str,
    print: impl FnOnce(&naga::Module, &naga::valid::ModuleInfo) -> Result<T, String>,
) -> Result<T, Diagnostic> {
    let prints = |module: &Module, inst| matches!(module.op(inst), Op::DebugPrintf(_));
    if let Some(&call) = module.find_where(prints).first() {
        let fault = refusal(module, language, module.origin(call), "`debugPrintf`");
        return Err(fault.note("run `printf_to_buffer` first"));
    }
    let (theirs, info) = super::lower_and_export(module)?;
    let entry = module.entry_points().first().map(|&it| module.function_origin(it));
    super::guarded(module.source(), module.inst_count(), || {
        print(&theirs, &info).map_err(|cause| {
            let what = format!("this shader: {cause}");
            refusal(module, language, entry.unwrap_or(Origin::Unknown), &what)
        })
    })
}
