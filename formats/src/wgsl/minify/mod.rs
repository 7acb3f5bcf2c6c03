//! The shortest WGSL with the same interface.
//!
//! The writer prints a module without the names of its locals, so that each is distinct in its
//! function and hides nothing. The rest is done on the tokens of that text.

mod aliases;
mod declarations;
mod numbers;
mod short_names;
mod tokens;

use shaderpass_passes::{EliminateDeadCode, InlineFunctions, optimize};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

pub(super) use short_names::nth_name;

/// `write` prints a module, with short names for its members.
///
/// Optimizing usually shortens the text, but a shared value needs a `let` and an inlined function
/// may need a `switch`. So each degree of it is tried.
pub(super) fn minify(
    module: &Module,
    write: impl Fn(&Module) -> Result<String, Diagnostic>,
) -> Result<String, Diagnostic> {
    let inlined = optimize().pass(InlineFunctions::new().max_size(6)).pass(optimize());
    let mut shortest: Option<String> = None;
    for steps in [Pipeline::builder().pass(EliminateDeadCode::new()), inlined] {
        let (mut module, _) = steps.build()?.transform(module.clone())?;
        forget_names(&mut module);
        let text = squeeze(&write(&module)?)?;
        if shortest.as_ref().is_none_or(|other| text.len() < other.len()) {
            shortest = Some(text);
        }
    }
    Ok(shortest.unwrap_or_default())
}

fn forget_names(module: &mut Module) {
    for function in module.functions() {
        let results = module.walk(module.body(function)).filter_map(|inst| module.result(inst));
        for value in results.chain(module.params(function)).collect::<Vec<_>>() {
            module.set_name(value, "");
        }
    }
    for constant in module.named_constants() {
        let is_short = module.ty(constant).is_scalar() && module.ty(constant) != Type::F32;
        if is_short || module.use_count(constant) == 1 {
            module.replace_uses(constant, module.unnamed_constant(constant));
        }
    }
}

fn squeeze(text: &str) -> Result<String, Diagnostic> {
    let mut all = declarations::split(tokens::of(text)?);
    declarations::drop_unused(&mut all);
    for declaration in &mut all {
        tokens::drop_needless(&mut declaration.tokens);
        numbers::shorten(&mut declaration.tokens);
    }
    aliases::add(&mut all);
    short_names::give(&mut all);
    Ok(tokens::join(all.iter().flat_map(|declaration| &declaration.tokens)))
}
