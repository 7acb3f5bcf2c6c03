//! What a port asks of the host.

use std::fmt;

use shaderpass::pipeline::Report;
use shaderpass::prelude::*;

use crate::{
    ImmediatesToUniform, RelaxVulkanRules, ReplaceVulkanIo, SplitBindingArrays, SpreadBindings,
};

/// The most bindings that a group of WebGPU has.
pub(super) const BINDINGS: u32 = 1000;

/// A resource that the host must bind in another way than before. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BindingChange {
    /// Its name in the module, which may be empty.
    pub name: String,
    /// Where it was bound, unless it is new.
    pub from: Option<Binding>,
    /// Which element of a binding array it was.
    pub element: Option<u32>,
    /// Where it is bound now.
    pub to: Binding,
    /// What to bind there, in words.
    pub what: &'static str,
}

impl BindingChange {
    /// All that the passes of [`port_to_webgpu`](crate::port_to_webgpu) returned in a run.
    pub fn all(report: &Report) -> Vec<Self> {
        let lists = [
            report.result::<ReplaceVulkanIo>(),
            report.result::<ImmediatesToUniform>(),
            report.result::<SplitBindingArrays>(),
            report.result::<SpreadBindings>(),
            report.result::<RelaxVulkanRules>(),
        ];
        lists.into_iter().flatten().flatten().cloned().collect()
    }

    /// Gives a variable a binding, and tells of it in a remark.
    pub(super) fn bind(
        module: &mut Module,
        var: Value,
        element: Option<u32>,
        to: Binding,
        what: &'static str,
    ) -> Self {
        let (name, from) = (module.name(var).unwrap_or("").into(), module.attributes(var).binding);
        let change = Self { name, from, element, to, what };
        module.edit_attributes(var, |attributes| attributes.binding = Some(to));
        module.remark(var, change.to_string());
        change
    }
}

impl fmt::Display for BindingChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {}, bind {}", self.to, self.what)?;
        if !self.name.is_empty() {
            write!(f, ": `{}`", self.name)?;
        }
        match (self.from, self.element) {
            (Some(from), Some(element)) => write!(f, ", which was element {element} at {from}"),
            (Some(from), None) if from != self.to => write!(f, ", which was at {from}"),
            _ => Ok(()),
        }
    }
}

/// Fails if a resource has this binding. `option` is the one that would choose another.
pub(super) fn require_free(module: &Module, at: Binding, option: &str) -> PassResult {
    let is_there = |&var: &Value| module.attributes(var).binding == Some(at);
    match module.globals().into_iter().find(is_there) {
        Some(var) => Err(refusal(module, var, format!("{at} is needed, but is taken"))
            .note(format_args!("the option `{option}` chooses another binding"))
            .into()),
        None => Ok(()),
    }
}

/// An error at the declaration of a variable.
pub(super) fn refusal(module: &Module, var: Value, message: String) -> shaderpass::Diagnostic {
    let origin = module.def(var).map_or(Origin::Unknown, |def| module.origin(def));
    shaderpass::Diagnostic::new(message).at(module.source(), origin, "")
}

/// The binding that lies some steps after that of a variable.
pub(super) fn beyond(module: &Module, var: Value, steps: u32, spacing: u32) -> PassResult<Binding> {
    let at = module.attributes(var).binding.ok_or("only a resource has a binding")?;
    let to = Binding { binding: at.binding.saturating_add(steps.saturating_mul(spacing)), ..at };
    if to.binding >= BINDINGS {
        let message = format!("this would move to {to}, and WebGPU has only {BINDINGS} bindings");
        return Err(refusal(module, var, message).note("give a smaller `spacing`").into());
    }
    if steps > 0 {
        require_free(module, to, "spacing")?;
    }
    Ok(to)
}
