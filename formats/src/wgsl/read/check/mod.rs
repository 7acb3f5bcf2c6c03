//! The rules that span functions, which are checked on the finished IR.

mod aliasing;
mod stages;

use shaderpass_runtime::analysis::Uniformity;
use shaderpass_runtime::ir::Severity;
use shaderpass_runtime::{Diagnostic, Module};

use super::reader::{Read, Reader};
use super::text::Span;

impl Reader<'_> {
    pub fn finish(mut self) -> Read<(Module, Vec<Diagnostic>)> {
        self.tokens = Vec::new();
        self.validate()?;
        if self.findings.wants(Severity::Error) {
            if let Some(start) = self.text.find('\0') {
                let span = Span { start: start as u32, end: start as u32 + 1 };
                self.browser_refuses(span, "a shader cannot hold U+0000, even in a comment");
            }
            let refusals =
                stages::check(&self.module).into_iter().chain(aliasing::check(&self.module));
            for refusal in refusals {
                self.findings.add(refusal);
            }
        }
        // Any that lies in another was opened later.
        for &branch in self.flow.dead_code.iter().rev() {
            self.module.remove(branch);
        }
        if self.findings.wants(Severity::Error) {
            self.check_uniformity();
        }
        self.filters.widen_to_functions(&mut self.module);
        Ok((self.module, self.findings.in_source_order()))
    }

    /// What is left for the validator is recursion, stages, bindings and limits. Its message is
    /// kept, without the instructions that it shows.
    fn validate(&self) -> Read<()> {
        self.module.validate().map_err(|error| {
            let mut message = error.message();
            if let Some(cause) = message.strip_prefix("invalid `call`: ") {
                message = cause;
            }
            Diagnostic::new(message).at(self.module.source(), error.origin(), "")
        })
    }

    fn check_uniformity(&mut self) {
        let filter = |inst, rule| self.filters.severity(self.module.origin(inst), rule);
        for violation in Uniformity::violations_with(&self.module, filter) {
            if self.findings.wants(violation.severity()) {
                self.findings.add(violation.diagnostic(&self.module));
            }
        }
    }
}
