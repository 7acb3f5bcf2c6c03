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
    /// Each message with its place, or with none if it stands for all of its kind.
    seen: FxHashSet<(Option<u32>, String)>,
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
        self.all.sort_by_key(|finding| bytes_of(finding).start);
        self.all
    }

    /// The first refusal, unless it lies beyond an error. It may well be what led to that error.
    pub fn refusal_up_to(self, error: &Diagnostic) -> Option<Diagnostic> {
        let first =
            self.in_source_order().into_iter().find(|it| it.severity() == Severity::Error)?;
        if bytes_of(&first).start < bytes_of(error).end { Some(first) } else { None }
    }
}

fn bytes_of(finding: &Diagnostic) -> Span {
    match finding.origin() {
        Origin::Shader { start, end } => Span { start, end },
        _ => Span::default(),
    }
}

impl Reader<'_> {
    /// Records something that has a meaning, but that a browser does not allow.
    #[cold]
    pub fn browser_refuses(&mut self, span: Span, message: impl Display) {
        self.record(Severity::Error, span, message, Some(span.start));
    }

    /// The same, where all such places are one mistake, as when an `enable` is missing.
    #[cold]
    pub fn browser_refuses_once(&mut self, span: Span, message: impl Display) {
        self.record(Severity::Error, span, message, None);
    }

    /// Records a use of something that only wgpu has.
    #[cold]
    pub fn needs_wgpu(&mut self, span: Span, what: impl Display) {
        self.browser_refuses_once(span, format_args!("{what} is an extension of wgpu"));
    }

    #[cold]
    pub fn warn(&mut self, span: Span, message: impl Display) {
        self.record(Severity::Warning, span, message, Some(span.start));
    }

    fn record(&mut self, severity: Severity, span: Span, message: impl Display, at: Option<u32>) {
        if self.findings.wants(severity) && self.findings.seen.insert((at, message.to_string())) {
            let finding = self.error(span, message).with_severity(severity);
            self.findings.add(finding);
        }
    }
}
