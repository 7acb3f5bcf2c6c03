//! How a pass fails.

use std::fmt;

use crate::diagnostic::Diagnostic;

/// What a pass that can fail returns.
pub type PassResult<T = ()> = Result<T, PassError>;

/// Why a pass or a pipeline failed. The module is as it was before the run.
///
/// To point at an instruction, convert from [`Module::diagnose`](crate::ir::Module::diagnose).
#[derive(Clone, PartialEq, Eq)]
pub struct PassError {
    pass: Option<&'static str>,
    diagnostic: Diagnostic,
    seed: Option<u64>,
}

impl PassError {
    /// An error with this cause. The framework adds the name of the pass.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// The name of the pass that is to blame, if one is.
    pub fn pass(&self) -> Option<&'static str> {
        self.pass
    }

    /// The first line of the error, without places and notes.
    pub fn message(&self) -> &str {
        self.diagnostic.message()
    }

    /// If [verifying](crate::verify) found a difference, the seed of the inputs that show it.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Says what the pass did, such as "failed" or "left invalid IR".
    pub(crate) fn blame(self, pass: &'static str, verdict: &str) -> Self {
        Self {
            pass: Some(pass),
            diagnostic: self.diagnostic.prefixed(format_args!("pass `{pass}` {verdict}: ")),
            seed: self.seed,
        }
    }
}

impl From<Diagnostic> for PassError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { pass: None, diagnostic, seed: None }
    }
}

impl From<PassError> for Diagnostic {
    fn from(error: PassError) -> Self {
        error.diagnostic
    }
}

impl fmt::Display for PassError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl fmt::Debug for PassError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for PassError {}
