//! The rules that span functions, which are checked on the finished IR.

mod aliasing;
mod stages;

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::analysis::Uniformity;
use shaderpass_runtime::ir::Severity;

use super::reader::{Read, Reader};
use super::text::Span;

impl Reader<'_> {
    pub fn finish(&mut self) -> Read<()> {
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
        for &branch in &self.flow.dead_code {
            // It may have gone with one around it.
            if !self.module.is_removed(branch) {
                self.module.remove(branch);
            }
        }
        if self.findings.wants(Severity::Error) {
            self.check_uniformity();
        }
        self.filters.widen_to_functions(&mut self.module);
        Ok(())
    }

    /// What is left for the validator is recursion, stages, bindings and limits. Its message is
    /// kept, without the instructions that it shows.
    fn validate(&self) -> Read<()> {
        let Err(error) = self.module.validate() else { return Ok(()) };
        if let Some(misplaced) = stages::reached_by_wrong_stage(&self.module) {
            return Err(misplaced);
        }
        let restate =
            |message| Diagnostic::new(message).at(self.module.source(), error.origin(), "");
        Err(match error.message().strip_prefix("invalid `call`: ") {
            Some(cycle) => restate(cycle).note("WGSL has no recursion"),
            None => restate(error.message()),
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
