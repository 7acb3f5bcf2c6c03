//! The validator. It stops at the first fault, in program order, and never panics.

mod body;
mod calls;
mod declarations;
mod entry_points;
mod types;

use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::ir::{Capabilities, Capability, Def, Fault, Function, Inst, Module, Origin, Value};
use crate::sir::context_of;

type Checked = Result<(), Diagnostic>;

/// As an analysis, the verdict is kept until the module changes, so nothing is validated twice.
struct Verdict(Checked);

#[diagnostic::do_not_recommend]
impl Analysis for Verdict {
    fn compute(module: &Module) -> Self {
        Self(check(module))
    }
}

fn check(module: &Module) -> Checked {
    let types = types::TypeFaults::new(module);
    types.check_structs()?;
    declarations::check_constants(module)?;
    let mut walker = body::Walker::new(module, &types);
    walker.check_root()?;
    for function in module.function_iter() {
        declarations::check_signature(module, &types, function)?;
        walker.check_function(function)?;
    }
    declarations::check_override_ids(module)?;
    declarations::check_stray_attributes(module)?;
    entry_points::check_all(module)?;
    calls::check(module, &walker.staged)
}

impl Module {
    /// Checks every rule of the IR, admitting every capability. The verdict is kept until the
    /// module changes.
    ///
    /// The message shows the instruction in context, where it came from, and where each operand at
    /// fault came from.
    pub fn validate(&self) -> Result<(), Diagnostic> {
        self.analysis::<Verdict>().0.clone()
    }

    /// [`validate`](Self::validate), after which only what is new or edited is typed again.
    pub(crate) fn validate_and_remember(&mut self) -> Checked {
        self.validate()?;
        self.revision.well_typed = self.insts.len();
        Ok(())
    }

    /// [`validate`](Self::validate), admitting only these capabilities.
    pub fn validate_with(&self, allowed: Capabilities) -> Result<(), Diagnostic> {
        self.validate()?;
        match self.form_outside(allowed) {
            Some((inst, capability)) => {
                Err(self.diagnose(inst, format!("this needs the capability `{capability}`")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn form_outside(&self, allowed: Capabilities) -> Option<(Inst, Capability)> {
        self.lowered_forms().find(|&(_, capability)| !allowed.contains(capability))
    }

    /// A message about an instruction, which shows it in context and says where it came from.
    pub fn diagnose(&self, inst: Inst, message: impl Into<String>) -> Diagnostic {
        self.describe(inst, message.into(), 0..0)
    }

    fn describe(
        &self,
        inst: Inst,
        message: String,
        at_fault: std::ops::Range<usize>,
    ) -> Diagnostic {
        let (context, spellings) = context_of(self, inst);
        let mut diagnostic = Diagnostic::new(message);
        if !self.is_removed(inst) {
            diagnostic = diagnostic.with_detail(&context);
        }
        for origin in self.origins(inst) {
            diagnostic = diagnostic.at(self.source(), origin, "");
        }
        if let Some(line) = self.histories[inst].edited_at {
            diagnostic = diagnostic.note(format_args!("last changed at {line}"));
        }
        for (&operand, spelling) in
            self.operands(inst).iter().zip(spellings).take(at_fault.end).skip(at_fault.start)
        {
            let origin = match self.def(operand) {
                Some(def) => self.origins(def)[0],
                None => self.origin_of(operand),
            };
            if origin != Origin::Unknown {
                diagnostic =
                    diagnostic.at(self.source(), origin, &format!("the operand {spelling}"));
            }
            let removed = self.def(operand).filter(|&def| self.is_removed(def));
            if let Some(line) = removed.and_then(|def| self.histories[def].edited_at) {
                diagnostic = diagnostic.note(format_args!("it was removed at {line}"));
            }
        }
        diagnostic
    }

    pub(crate) fn origin_of(&self, value: Value) -> Origin {
        match self.values[value].def {
            Def::Result(inst) => self.origin(inst),
            Def::Param(function) => self.function_origin(function),
            Def::Constant(_) | Def::Named(_) => Origin::Unknown,
        }
    }
}

#[cold]
fn inst_fault(module: &Module, inst: Inst, fault: Fault) -> Diagnostic {
    let (cause, operands) = *fault.0;
    module.describe(inst, format!("invalid `{}`: {cause}", module.op(inst).name()), operands)
}

#[cold]
fn function_fault(
    module: &Module,
    function: Function,
    message: impl std::fmt::Display,
) -> Diagnostic {
    let message = format!("invalid function `{}`: {message}", module.function_name(function));
    Diagnostic::new(message).at(module.source(), module.function_origin(function), "")
}

/// Returns early with a message unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+).into());
        }
    };
}
use ensure;
