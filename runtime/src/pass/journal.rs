//! What passes have to say: remarks, warnings and counters.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::ir::{Capabilities, Function, Inst, Module, Origin, Place, Revision, Source, Value};

/// What a remark is about: an [`Inst`], a [`Value`] or a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An instruction.
    Inst(Inst),
    /// A value.
    Value(Value),
    /// A function.
    Function(Function),
    /// The module as a whole.
    Module,
}

macro_rules! subjects {
    ($($id:ident)*) => {$(
        impl From<$id> for Subject {
            fn from(id: $id) -> Self {
                Self::$id(id)
            }
        }
    )*};
}
subjects!(Inst Value Function);

/// A remark or a warning of a pass. It displays with its place in the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    text: String,
    origin: Origin,
    source: Option<Arc<Source>>,
    is_warning: bool,
}

impl Remark {
    /// What the pass said.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its subject came from.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The file, line and column of its subject, where the shader has them.
    pub fn place(&self) -> Option<Place> {
        self.source.as_ref()?.place(self.origin)
    }

    /// Whether it was made by [`Module::warn`].
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Diagnostic::new(&self.text).at(self.source.as_deref(), self.origin, "").fmt(f)
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    pub remarks: Vec<Remark>,
    pub counters: Vec<(String, u64)>,
    /// Why the running pass must fail, from a method that returns no `Result`.
    pub failure: Option<Diagnostic>,
    /// Whether a pass is running, whose wrapper answers for the passes that it calls.
    pub in_pass: bool,
    /// Those that the checks around a pass last found.
    pub capabilities: Option<(Revision, Capabilities)>,
    /// Whether those passes are validated all the same.
    pub validates_nested: bool,
}

impl Clone for Journal {
    /// No wrapper answers for a copy.
    fn clone(&self) -> Self {
        Self { remarks: self.remarks.clone(), counters: self.counters.clone(), ..Self::default() }
    }
}

/// # Remarks, warnings and counters
///
/// None is an edit. A pipeline moves them into its [`Report`](crate::pipeline::Report).
impl Module {
    /// Tells the user why a pass did or did not do something.
    pub fn remark(&mut self, at: impl Into<Subject>, text: impl Into<String>) {
        self.record(at.into(), text.into(), false);
    }

    /// Tells the user of something that is probably wrong with the shader. The pass goes on, and
    /// the command line fails only with `--deny-warnings`.
    ///
    /// ```
    /// # extern crate shaderpass_runtime as shaderpass;
    /// use shaderpass::prelude::*;
    ///
    /// #[pass]
    /// fn lint_division(module: &mut Module) {
    ///     for op in module.find_all::<Binary>() {
    ///         if op.operator == BinaryOp::Div {
    ///             module.warn(op.inst, "division is slow");
    ///         }
    ///     }
    /// }
    ///
    /// let mut module = "sir 1\nfn f(%x: u32) -> u32 {\n%y: u32 = div 9u, %x\nreturn %y\n}".parse()?;
    /// let report = pipeline![LintDivision::new()]?.run(&mut module)?;
    /// assert_eq!(report.warnings().next().unwrap().place().unwrap().line, 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn warn(&mut self, at: impl Into<Subject>, text: impl Into<String>) {
        self.record(at.into(), text.into(), true);
    }

    fn record(&mut self, at: Subject, text: String, is_warning: bool) {
        let origin = match at {
            Subject::Inst(inst) => self.origin(inst),
            Subject::Value(value) => self.origin_of(value),
            Subject::Function(function) => self.function_origin(function),
            Subject::Module => Origin::Unknown,
        };
        self.journal.remarks.push(Remark { text, origin, source: self.source.clone(), is_warning });
    }

    /// Takes the remarks and warnings of passes that were called directly, even of one that failed.
    pub fn take_remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.journal.remarks)
    }

    /// Adds to a counter of the running pass.
    pub fn count(&mut self, counter: &str, amount: u64) {
        match self.journal.counters.iter_mut().find(|(name, _)| name == counter) {
            Some((_, total)) => *total = total.saturating_add(amount),
            None => self.journal.counters.push((counter.to_owned(), amount)),
        }
    }
}
