//! How a pass fails.

use std::error::Error;
use std::fmt;

use super::Remark;
use crate::diagnostic::Diagnostic;

/// What a pass that can fail returns.
pub type PassResult<T = ()> = Result<T, PassError>;

/// Why a pass or a pipeline failed. The module is as it was before the run.
///
/// To point at an instruction, convert from [`Module::diagnose`](crate::ir::Module::diagnose).
///
/// `?` makes one from the errors of the standard library, a string or a `Box<dyn Error>`. To use
/// `?` on any error at all, let the pass return `Result<T, Box<dyn Error>>` or `anyhow::Result<T>`.
#[derive(Clone, PartialEq, Eq)]
pub struct PassError {
    pass: Option<&'static str>,
    diagnostic: Diagnostic,
    seed: Option<u64>,
    remarks: Vec<Remark>,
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

    /// The remarks and warnings that passes had made by then, in order.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    pub(crate) fn with_remarks(self, remarks: Vec<Remark>) -> Self {
        Self { remarks, ..self }
    }

    pub(crate) fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Says what the pass did, such as "failed" or "left invalid IR".
    pub(crate) fn blame(self, pass: &'static str, verdict: &str) -> Self {
        Self {
            pass: Some(pass),
            diagnostic: self.diagnostic.prefixed(format_args!("pass `{pass}` {verdict}: ")),
            ..self
        }
    }
}

impl From<Diagnostic> for PassError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { pass: None, diagnostic, seed: None, remarks: Vec::new() }
    }
}

impl From<Box<dyn Error + '_>> for PassError {
    fn from(error: Box<dyn Error + '_>) -> Self {
        described(&*error)
    }
}

impl From<Box<dyn Error + Send + Sync + '_>> for PassError {
    fn from(error: Box<dyn Error + Send + Sync + '_>) -> Self {
        described(&*error)
    }
}

/// The first line is the message. The rest, and each cause, is a detail.
fn described(error: &dyn Error) -> PassError {
    let text = error.to_string();
    let mut diagnostic = match text.split_once('\n') {
        Some((message, details)) => Diagnostic::new(message).with_detail(details),
        None => Diagnostic::new(text),
    };
    for cause in std::iter::successors(error.source(), |&cause| cause.source()) {
        diagnostic = diagnostic.note(format_args!("caused by: {cause}"));
    }
    diagnostic.into()
}

// One `impl` for every `Error` would overlap `From<T> for T`, since a `PassError` is an `Error`.
macro_rules! ordinary_errors {
    ($($error:ty,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl From<$error> for PassError {
            fn from(error: $error) -> Self {
                Box::<dyn Error>::from(error).into()
            }
        }
    )*};
}

ordinary_errors! {
    &str,
    String,
    crate::pipeline::BuildError,
    std::array::TryFromSliceError,
    std::char::CharTryFromError,
    std::char::ParseCharError,
    std::convert::Infallible,
    std::env::VarError,
    std::fmt::Error,
    std::io::Error,
    std::num::ParseFloatError,
    std::num::ParseIntError,
    std::num::TryFromIntError,
    std::path::StripPrefixError,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::string::FromUtf16Error,
    std::time::SystemTimeError,
}

/// A `Result` that a pass can return.
#[diagnostic::on_unimplemented(
    message = "a pass cannot return `{Self}`",
    label = "its error does not convert to `Box<dyn Error>`",
    note = "return `PassResult`, or implement `std::error::Error` for the error"
)]
pub trait Outcome<T> {
    /// The same, with the framework's own error.
    fn into_pass_result(self) -> PassResult<T>;
}

#[diagnostic::do_not_recommend]
impl<T, E: Into<Box<dyn Error>>> Outcome<T> for Result<T, E> {
    fn into_pass_result(self) -> PassResult<T> {
        // An error of our own comes out of its box whole.
        self.map_err(|error| match error.into().downcast::<PassError>() {
            Ok(own) => *own,
            Err(other) => other.into(),
        })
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

impl Error for PassError {}
