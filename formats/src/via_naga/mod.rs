//! The way between naga's IR and ours.

#[cfg(feature = "naga31")]
mod export;
mod import;
#[cfg(feature = "glsl")]
pub mod nesting;
pub mod tables;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[cfg(feature = "naga31")]
pub use export::export;
pub use import::import;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderpass_runtime::__private::panic_message;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};

/// The rules of the language that naga read, where its IR does not tell them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "each is made by some features only")]
pub enum Dialect {
    Wgsl,
    /// GLSL and SPIR-V, in which `discard` ends the invocation.
    Khronos,
}

pub fn origin(span: naga::Span) -> Origin {
    span.to_range().map_or(Origin::Unknown, |bytes| Origin::Shader {
        start: bytes.start as u32,
        end: bytes.end as u32,
    })
}

/// How naga refuses a parameter that points into a buffer or workgroup memory, which WGSL allows.
/// By then it has checked all but the bodies of functions, which our validator checks too.
#[cfg(any(feature = "glsl", feature = "spirv"))]
const POINTER_PARAMETER: &str = "which can't be passed into functions.";

/// Parses with one of naga's readers, and imports the result.
#[cfg(any(feature = "glsl", feature = "spirv"))]
pub fn read(
    source: Source,
    size: usize,
    dialect: Dialect,
    parse: impl FnOnce(&Source) -> Result<naga::Module, Diagnostic>,
) -> Result<shaderpass_runtime::Module, Diagnostic> {
    let source = &source;
    shaderpass_runtime::limits::check_size(source.name(), size)?;
    guarded(Some(source), size, || {
        let theirs = parse(source)?;
        let verdict = validate(&theirs, Some(source));
        // An invalid module is imported too. Our validator knows the statement at fault, where
        // naga may point at the declaration of an operand, or nowhere.
        let imported =
            catch_unwind(AssertUnwindSafe(|| import(&theirs, Some(source.clone()), dialect)));
        match (verdict, imported) {
            (Ok(()), imported) => imported.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            (Err(nagas), Ok(Ok(module))) if nagas.message().ends_with(POINTER_PARAMETER) => {
                Ok(module)
            }
            (Err(_), Ok(Err(ours))) if ours.origin() != Origin::Unknown => {
                Err(Diagnostic::new(ours.message()).at(Some(source), ours.origin(), ""))
            }
            (Err(nagas), _) => Err(nagas),
        }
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
pub fn validate(module: &naga::Module, source: Option<&Source>) -> Result<(), Diagnostic> {
    let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)
    else {
        return Ok(());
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
