//! The checks around the body of a pass.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Check, Pass, PassError, PassInfo, PassResult, Setting};
use crate::ir::{Capabilities, Capability, Inst, Module};

/// A [`Pass`] of any type.
pub(crate) trait AnyPass: Send + Sync {
    fn info(&self) -> &'static PassInfo;
    fn settings(&self) -> Vec<Option<Setting>>;
    fn body(&self, module: &mut Module) -> PassResult<Box<dyn Any + Send + Sync>>;
}

impl<P: Pass> AnyPass for P {
    fn info(&self) -> &'static PassInfo {
        P::INFO
    }

    fn settings(&self) -> Vec<Option<Setting>> {
        self.__settings()
    }

    fn body(&self, module: &mut Module) -> PassResult<Box<dyn Any + Send + Sync>> {
        Ok(Box::new(self.__body(module)?))
    }
}

/// Runs one pass as a direct call does.
pub fn run<P: Pass>(pass: &P, module: &mut Module) -> PassResult<P::Output> {
    let (info, validate) = (P::INFO, !module.journal.in_pass || module.journal.validates_nested);
    let blame = |error: PassError| error.blame(info.name(), "cannot run");
    info.check_one_of(&pass.__settings()).map_err(PassError::new).map_err(blame)?;
    if validate {
        validate_input(module).map_err(blame)?;
    }
    let earlier = module.journal.remarks.len();
    transaction(module, |module| checked(info, module, validate, |module| pass.__body(module)))
        .map_err(|error| {
            error.with_remarks(module.journal.remarks.iter().skip(earlier).cloned().collect())
        })
}

pub(crate) fn validate_input(module: &mut Module) -> PassResult {
    module.validate_and_remember().map_err(|fault| fault.prefixed("the input is invalid: ").into())
}

/// Puts the module back if `edit` fails, but keeps its remarks. Inside a pass, that is left to the outer one.
pub(crate) fn transaction<T>(
    module: &mut Module,
    edit: impl FnOnce(&mut Module) -> PassResult<T>,
) -> PassResult<T> {
    if module.journal.in_pass {
        return edit(module);
    }
    let snapshot = module.clone();
    let outcome = catch_unwind(AssertUnwindSafe(|| edit(module)));
    if !matches!(outcome, Ok(Ok(_))) {
        let remarks = module.take_remarks();
        *module = snapshot;
        module.journal.remarks = remarks;
    }
    // Passes' panics are errors by now. This one is a hook's, and so the caller's own.
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs a body between the checks that its pass declares.
pub(crate) fn checked<T>(
    info: &'static PassInfo,
    module: &mut Module,
    validate: bool,
    body: impl FnOnce(&mut Module) -> PassResult<T>,
) -> PassResult<T> {
    let name = info.name();
    let used = capabilities(module);
    if let Some((inst, capability)) = form_outside(module, info.accepts()) {
        let advice = format!(
            "run it before the pass that adds this, or declare `allows({capability})` on it"
        );
        let fault =
            module.diagnose(inst, format!("the module uses {capability}, which it does not allow"));
        return Err(PassError::from(fault.note(advice)).blame(name, "cannot run"));
    }
    run_checks(name, "precondition", info.requires, module)?;

    let may_remain = used.union(info.adds).without(info.removes);
    let was_in_pass = std::mem::replace(&mut module.journal.in_pass, true);
    let outer_failure = module.journal.failure.take();
    let output = guarded(name, "failed", || body(module));
    module.journal.in_pass = was_in_pass;
    if let Some(failure) = std::mem::replace(&mut module.journal.failure, outer_failure) {
        return Err(PassError::from(failure).blame(name, "failed"));
    }
    let output = output?;

    if validate {
        module
            .validate_and_remember()
            .map_err(|fault| PassError::from(fault).blame(name, "left invalid IR"))?;
    }
    if let Some((inst, capability)) = form_outside(module, may_remain) {
        let advice = if info.removes.contains(capability) {
            format!("it declares `removes({capability})`")
        } else {
            format!("declare `adds({capability})` on it")
        };
        let fault = module.diagnose(inst, format!("this needs {capability}")).note(advice);
        return Err(PassError::from(fault).blame(name, "left a form that it did not declare"));
    }
    run_checks(name, "postcondition", info.ensures, module).map(|()| output)
}

/// They are asked for before and after each pass, and found once for each revision.
fn capabilities(module: &mut Module) -> Capabilities {
    let now = module.revision();
    let known = module.journal.capabilities.filter(|&(revision, _)| revision == now);
    let found = known.unwrap_or_else(|| (now, module.capabilities()));
    module.journal.capabilities.insert(found).1
}

fn form_outside(module: &mut Module, allowed: Capabilities) -> Option<(Inst, Capability)> {
    if capabilities(module).without(allowed) == Capabilities::NONE {
        return None;
    }
    module.form_outside(allowed)
}

fn run_checks(pass: &'static str, kind: &str, checks: &[Check], module: &Module) -> PassResult {
    for (name, check) in checks {
        guarded(pass, format_args!("failed its {kind} `{name}`"), || check(module))?;
    }
    Ok(())
}

/// Runs the user's code, and blames the pass for its error or its panic.
fn guarded<T>(
    pass: &'static str,
    verdict: impl Display,
    code: impl FnOnce() -> PassResult<T>,
) -> PassResult<T> {
    match catch_unwind(AssertUnwindSafe(code)) {
        Ok(outcome) => outcome.map_err(|error| error.blame(pass, &verdict.to_string())),
        Err(panic) => Err(PassError::new(panic_message(&*panic)).blame(pass, "panicked")),
    }
}

/// The text that a caught panic carries.
pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
