//! Reading WGSL.
//!
//! There is no syntax tree. The text becomes an array of tokens, a quick look at those finds the
//! module-scope declarations, and then each is parsed, typed and turned into IR in one go: first
//! types, constants and variables in the order of their dependencies, then the signatures of the
//! functions, then their bodies.
//!
//! Two standards apply. What has no meaning is an error at once. What has a meaning, but would be
//! refused by a browser, is recorded in [`Findings`] and read all the same.

mod advice;
mod check;
mod declarations;
mod expressions;
mod findings;
mod predeclared;
mod reader;
mod scope;
mod statements;
mod text;

use shaderpass_runtime::ir::{Severity, Source};
use shaderpass_runtime::{Diagnostic, Module, limits};

use crate::ReadOptions;
use findings::Findings;
use reader::Reader;
pub(super) use text::{Kind, is_reserved, lex};

/// Reads and validates WGSL. It takes all that WebGPU or wgpu allows.
pub fn read(source: &str) -> Result<Module, Diagnostic> {
    read_named("<wgsl>", source)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, source: &str) -> Result<Module, Diagnostic> {
    let mut reader = start(name, source, Findings::ignored())?;
    reader.read_all()?;
    Ok(reader.module)
}

/// [`read_named`], which also returns warnings. Most say what a browser would refuse.
///
/// ```
/// # use shaderpass_formats::{ReadOptions, wgsl};
/// let source = "fn f(a: bool, b: bool) -> bool { return a && b || a; }";
/// let (module, warnings) = wgsl::read_with("mixed.wgsl", source, &ReadOptions::default())?;
/// assert_eq!(module.functions().len(), 1);
/// assert!(warnings[0].message().contains("parentheses"));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
pub fn read_with(
    name: &str,
    source: &str,
    _options: &ReadOptions,
) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
    let mut reader = start(name, source, Findings::kept())?;
    reader.read_all()?;
    let soften = |finding: Diagnostic| match finding.severity() {
        Severity::Error => {
            finding.with_severity(Severity::Warning).note("a browser would refuse this")
        }
        _ => finding,
    };
    Ok((reader.module, reader.findings.in_source_order().into_iter().map(soften).collect()))
}

/// Gives a browser's verdict: the first error, or else the warnings.
///
/// Beyond what [`read`] demands, it applies the rules of uniformity, pointer aliasing, loops
/// without an exit, mixed operators and stages, and refuses the extensions of wgpu.
///
/// ```
/// # use shaderpass_formats::wgsl;
/// let source = "@compute @workgroup_size(64)
///     fn main(@builtin(local_invocation_index) lane: u32) {
///         if lane < 32 { workgroupBarrier(); }
///     }";
/// assert!(wgsl::read(source).is_ok());
/// assert!(wgsl::check("sum.wgsl", source).unwrap_err().message().contains("workgroupBarrier"));
/// ```
pub fn check(name: &str, source: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut reader = start(name, source, Findings::kept())?;
    match reader.read_all() {
        Ok(()) => {}
        // A slip of grammar can spoil what is made of all the rest.
        Err(error) if reader.is_ungrammatical.get() => return Err(error),
        Err(error) => return Err(reader.findings.refusal_up_to(&error).unwrap_or(error)),
    }
    let mut findings = reader.findings.in_source_order();
    match findings.iter().position(|finding| finding.severity() == Severity::Error) {
        Some(first) => Err(findings.swap_remove(first)),
        None => Ok(findings),
    }
}

fn start<'a>(name: &str, source: &'a str, findings: Findings) -> Result<Reader<'a>, Diagnostic> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    limits::check_size(name, text.len())?;
    Reader::new(Source::text(name, text), text, findings)
}
