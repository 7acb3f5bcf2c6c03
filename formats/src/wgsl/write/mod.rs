//! Writing WGSL that a person would want to read.

mod constants;
mod declarations;
mod expressions;
mod names;
mod padding;
mod statements;
mod types;

use std::collections::BTreeSet;

use shaderpass_passes::ExpandGlslBuiltins;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::SUBGROUPS;
use crate::print::inlining::{Plan, Rules};
use crate::print::{indent, names::Names};

/// Options for [`write_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Whether to write `enable subgroups;` in a shader that uses subgroups. Browsers demand that
    /// line, and naga 31 refuses it. By default it is written if the source had it.
    pub enable_subgroups: Option<bool>,
}

/// Writes a module as WGSL. What WGSL cannot express is an error that names it.
pub fn write(module: &Module) -> Result<String, Diagnostic> {
    write_with(module, &WriteOptions::default())
}

/// [`write()`], with options.
pub fn write_with(module: &Module, options: &WriteOptions) -> Result<String, Diagnostic> {
    module.validate()?;
    let is_lowered = |&var: &Value| {
        module
            .target(var)
            .is_some_and(|to| matches!(to.space, AddressSpace::Input | AddressSpace::Output))
    };
    if let Some(var) = module.globals().into_iter().find(is_lowered).and_then(|var| module.def(var))
    {
        let fault = module
            .diagnose(var, "WGSL cannot express input and output variables (ShaderIoVariables)");
        return Err(fault.note("leave out `shader_io_spirv`, or write the result as IR"));
    }
    let (module, _) =
        &Pipeline::builder().pass(ExpandGlslBuiltins::new()).build()?.transform(module.clone())?;

    let renamed_results = types::results_to_name(module);
    let needs_statement =
        &|inst| module.result(inst).is_some_and(|it| renamed_results[module.ty(it)]);
    let mut writer = Writer {
        module,
        plan: Plan::new(module, Rules { is_ordered: true, has_pointers: true, needs_statement }),
        names: names::choose(module, &renamed_results),
        renamed_results: &renamed_results,
        enables: BTreeSet::new(),
        out: String::new(),
        depth: 0,
        preamble: None,
    };
    let body = writer.declarations()?;

    let mut enables = writer.enables;
    let is_needed = enables.remove(SUBGROUPS);
    enables.extend(module.extensions().iter().map(String::as_str));
    match options.enable_subgroups {
        Some(true) if is_needed => enables.insert(SUBGROUPS),
        Some(_) => enables.remove(SUBGROUPS),
        None => false,
    };
    let mut header = String::new();
    for name in enables {
        header += &format!("enable {};\n", names::checked_word(module, name)?);
    }
    for filter in module.diagnostic_filters(None) {
        header += &format!("{};\n", declarations::diagnostic(module, filter)?);
    }
    let gap = if header.is_empty() || body.is_empty() { "" } else { "\n" };
    Ok(header + gap + &body)
}

type Written<T> = Result<T, Diagnostic>;

struct Writer<'a> {
    module: &'a Module,
    plan: Plan<'a>,
    names: Names<'a>,
    /// The results of builtins that need a struct of their own, since WGSL cannot name them.
    renamed_results: &'a Table<Type, bool>,
    /// The extensions that the text so far needs.
    enables: BTreeSet<&'a str>,
    out: String,
    depth: usize,
    /// In a function: the declarations to put at its top.
    preamble: Option<String>,
}

impl Writer<'_> {
    fn line(&mut self, text: impl AsRef<str>) {
        indent(&mut self.out, self.depth);
        self.out.push_str(text.as_ref());
        self.out.push('\n');
    }

    fn refuse<T>(&self, what: impl std::fmt::Display, origin: Origin) -> Written<T> {
        Err(Diagnostic::new(format!("WGSL cannot express {what}")).at(
            self.module.source(),
            origin,
            "",
        ))
    }
}
