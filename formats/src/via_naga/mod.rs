//! The way between naga's IR and ours.

mod export;
mod import;
pub mod tables;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use export::export;
pub use import::import;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderpass_runtime::__private::panic_message;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};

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
