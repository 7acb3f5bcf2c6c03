//! What the reader has to say about a shader that it can read.

use std::fmt::Display;

use rustc_hash::FxHashSet;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Severity};

use super::reader::Reader;
use super::text::Span;

/// Nobody reads more, and each takes time to lay out.
const MOST: usize = 100;

/// Among these, an error is what a browser would refuse.
#[derive(Default)]
pub struct Findings {
    is_kept: bool,
    has_error: bool,
    all: Vec<Diagnostic>,
    /// One mistake, such as a missing `enable`, gives one message.
    messages: FxHashSet<String>,
}

impl Findings {
    pub fn ignored() -> Self {
        Self::default()
    }

    pub fn kept() -> Self {
        Self { is_kept: true, ..Self::default() }
    }

    /// Whether a finding of this severity would be kept, and so is worth making.
    pub fn wants(&self, severity: Severity) -> bool {
        self.is_kept && (self.all.len() < MOST || severity == Severity::Error && !self.has_error)
    }

    pub fn add(&mut self, finding: Diagnostic) {
        self.has_error |= finding.severity() == Severity::Error;
        self.all.push(finding);
    }

    pub fn in_source_order(mut self) -> Vec<Diagnostic> {
        self.all.sort_by_key(|finding| match finding.origin() {
            Origin::Shader { start, .. } => start,
            _ => 0,
        });
        self.all
    }
}

impl Reader<'_> {
    /// Records something that has a meaning, but that a browser does not allow.
    #[cold]
    pub fn browser_refuses(&mut self, span: Span, message: impl Display) {
        self.report(Severity::Error, span, message);
    }

    /// Records a use of something that only wgpu has.
    #[cold]
    pub fn needs_wgpu(&mut self, span: Span, what: impl Display) {
        self.browser_refuses(span, format_args!("{what} is an extension of wgpu"));
    }

    #[cold]
    pub fn report(&mut self, severity: Severity, span: Span, message: impl Display) {
        if self.findings.wants(severity) && self.findings.messages.insert(message.to_string()) {
            let finding = self.error(span, message).with_severity(severity);
            self.findings.add(finding);
        }
    }
}
