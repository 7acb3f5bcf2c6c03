//! The way between naga's IR and ours.

mod export;
#[cfg(feature = "naga31")]
mod import;
#[cfg(any(feature = "glsl-out", feature = "msl"))]
pub mod printing;
#[cfg(any(feature = "glsl-out", feature = "msl"))]
pub mod slots;
#[cfg_attr(not(feature = "naga31"), allow(dead_code, reason = "some serve only the import"))]
pub mod tables;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[cfg(feature = "naga31")]
pub use import::import;
use naga::valid::{ModuleInfo, ValidationFlags, Validator};
use shaderpass_passes::{
    AlignUniformBuffers, MergeComponents, SeparateBindings, SpecializePointerArguments,
};
use shaderpass_runtime::__private::panic_message;
use shaderpass_runtime::ir::{AddressSpace, Capabilities, Capability, Origin, Source};
use shaderpass_runtime::{Diagnostic, Module, Pipeline};

/// A module that naga's validator has accepted, and what that found out.
pub fn lower_and_export(module: &Module) -> Result<(naga::Module, ModuleInfo), Diagnostic> {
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
    guarded(module.source(), module.inst_count(), || export::export(&module))
}

pub fn origin(span: naga::Span) -> Origin {
    span.to_range().map_or(Origin::Unknown, |bytes| Origin::Shader {
        start: bytes.start as u32,
        end: bytes.end as u32,
    })
}

/// Runs code that calls naga, which recurses on its input and panics on some.
///
/// `size` bounds how deep that input can nest. Stack that is never touched costs only addresses.
pub fn guarded<T>(
    source: Option<&Source>,
    size: usize,
    work: impl FnOnce() -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    const PER_UNIT: usize = if cfg!(debug_assertions) { 16 << 10 } else { 2 << 10 };
    let stack = size
        .saturating_mul(PER_UNIT)
        .saturating_add(1 << 20)
        .min(if cfg!(debug_assertions) { 1 << 30 } else { 1 << 29 });
    let outcome = catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(stack, stack, work)));
    outcome.unwrap_or_else(|panic| {
        let message = format!("naga cannot handle this shader: {}", panic_message(&*panic));
        Err(Diagnostic::new(message).at(source, Origin::Unknown, ""))
    })
}

/// Runs naga's validator, allowing all that it knows.
pub fn validate(module: &naga::Module, source: Option<&Source>) -> Result<ModuleInfo, Diagnostic> {
    let mut validator = Validator::new(ValidationFlags::all(), naga::valid::Capabilities::all());
    let error = match validator.validate(module) {
        Ok(info) => return Ok(info),
        Err(error) => error,
    };
    let lacks_return = |cause: &str| cause.starts_with("The `return` expression None");
    let causes =
        std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
    let mut causes: Vec<_> = causes.map(|cause| plain_words(&cause.to_string())).collect();
    // The middle links only say that an expression is invalid.
    let last = causes.pop().unwrap_or_default();
    causes.retain(|cause| !cause.starts_with("Expression "));
    causes.push(if lacks_return(&last) {
        "a path through it returns no value".into()
    } else {
        last
    });
    // The spans narrow down from the function to the operand.
    let place = error.spans().last().map_or(Origin::Unknown, |&(span, _)| origin(span));
    Err(Diagnostic::new(causes.join(": ")).at(source, place, ""))
}

/// naga's message, with WGSL's names for the types that it prints as Rust values.
fn plain_words(message: &str) -> String {
    use shaderpass_runtime::ir::Type;
    // Such as the `[3]` of "Function [3] 'main'", which means nothing outside naga.
    let is_handle = |word: &&str| {
        word.strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .is_some_and(|digits| digits.parse::<u32>().is_ok())
    };
    let mut message =
        message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ");
    for (scalar, ours) in tables::SCALARS.pairs() {
        let mut rename = |inner: naga::TypeInner, ty: Type| {
            message = message
                .replace(&format!("{inner:?}"), &format!("`{}`", ty.name().unwrap_or_default()));
        };
        rename(naga::TypeInner::Scalar(scalar), ours.into());
        for (size, lanes) in tables::SIZES.pairs() {
            rename(naga::TypeInner::Vector { size, scalar }, Type::vector(ours, lanes));
            for (rows, height) in tables::SIZES.pairs() {
                rename(
                    naga::TypeInner::Matrix { columns: size, rows, scalar },
                    Type::matrix(ours, lanes, height),
                );
            }
        }
    }
    message
}
