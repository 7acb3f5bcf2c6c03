//! What passes have to say: remarks and counters.

use std::fmt;

use crate::diagnostic::Diagnostic;
use crate::ir::{Capabilities, Function, Inst, Module, Origin, Revision, Value};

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

/// Why a pass did or did not do something. It displays with its place in the shader.
#[derive(Clone, Debug)]
pub struct Remark {
    text: String,
    origin: Origin,
    source: Option<std::sync::Arc<crate::ir::Source>>,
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

/// # Remarks and counters
///
/// Neither is an edit. A pipeline moves both into its [`Report`](crate::pipeline::Report).
impl Module {
    /// Tells the user why a pass did or did not do something.
    pub fn remark(&mut self, at: impl Into<Subject>, text: impl Into<String>) {
        let origin = match at.into() {
            Subject::Inst(inst) => self.origin(inst),
            Subject::Value(value) => self.origin_of(value),
            Subject::Function(function) => self.function_origin(function),
            Subject::Module => Origin::Unknown,
        };
        self.journal.remarks.push(Remark {
            text: text.into(),
            origin,
            source: self.source.clone(),
        });
    }

    /// Takes the remarks of passes that were called directly.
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
