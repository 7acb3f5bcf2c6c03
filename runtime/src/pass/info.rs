//! What a pass declares, as constant data.

use super::json::ToJson;
use super::{PassResult, Setting};
use crate::ir::{Capabilities, Module};

/// A precondition or a postcondition, with the name that the user gave it.
pub type Check = (&'static str, fn(&Module) -> PassResult);

/// Where a pass or a preset is declared, and what its documentation says.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// The name, with underscores.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The result of `module_path!()`.
    pub module_path: &'static str,
    /// `file:line`.
    pub location: &'static str,
}

impl Declaration {
    pub(crate) fn crate_name(&self) -> &'static str {
        match self.module_path.split("::").next().unwrap_or_default() {
            "shaderpass_passes" => "shaderpass",
            name => name,
        }
    }

    pub(crate) fn qualified_name(&self) -> String {
        format!("{}::{}", self.crate_name(), self.name)
    }
}

/// What a pass declares in [`#[pass(...)]`](macro@crate::pass) and in its signature.
#[derive(Debug)]
#[non_exhaustive]
pub struct PassInfo {
    #[doc(hidden)]
    pub declaration: Declaration,
    #[doc(hidden)]
    pub id: &'static str,
    /// The id and the type name of each pass in `after`.
    #[doc(hidden)]
    pub after: &'static [(&'static str, &'static str)],
    /// The same for `before`.
    #[doc(hidden)]
    pub before: &'static [(&'static str, &'static str)],
    #[doc(hidden)]
    pub to_json: ToJson,
    #[doc(hidden)]
    pub requires: &'static [Check],
    #[doc(hidden)]
    pub ensures: &'static [Check],
    /// The options, in the order of the parameters.
    pub options: &'static [OptionInfo],
    /// Groups of options of which exactly one must be given.
    pub one_of: &'static [&'static [&'static str]],
    /// The capabilities that it passes through.
    pub allows: Capabilities,
    /// The capabilities that its output may use.
    pub adds: Capabilities,
    /// The capabilities that its output does not use.
    pub removes: Capabilities,
    /// Whether it removes outputs on purpose.
    pub drops_outputs: bool,
    /// Whether it moves bindings on purpose.
    pub moves_bindings: bool,
    /// Whether it changes results on purpose.
    pub changes_behavior: bool,
}

impl PassInfo {
    #[doc(hidden)]
    pub const fn __new(declaration: Declaration, id: &'static str) -> Self {
        Self {
            declaration,
            id,
            after: &[],
            before: &[],
            to_json: |_| None,
            requires: &[],
            ensures: &[],
            options: &[],
            one_of: &[],
            allows: Capabilities::NONE,
            adds: Capabilities::NONE,
            removes: Capabilities::NONE,
            drops_outputs: false,
            moves_bindings: false,
            changes_behavior: false,
        }
    }

    /// The name in pipelines.
    pub const fn name(&self) -> &'static str {
        self.declaration.name
    }

    /// The capabilities that its input may use.
    pub const fn accepts(&self) -> Capabilities {
        self.allows.union(self.adds).union(self.removes)
    }

    /// The passes that must come first, as its declaration names them.
    pub fn runs_after(&self) -> Vec<&'static str> {
        self.after.iter().map(|&(_, name)| name).collect()
    }

    /// The passes that must come later, as its declaration names them.
    pub fn runs_before(&self) -> Vec<&'static str> {
        self.before.iter().map(|&(_, name)| name).collect()
    }

    /// The names of its preconditions.
    pub fn preconditions(&self) -> Vec<&'static str> {
        self.requires.iter().map(|&(name, _)| name).collect()
    }

    /// The names of its postconditions.
    pub fn postconditions(&self) -> Vec<&'static str> {
        self.ensures.iter().map(|&(name, _)| name).collect()
    }

    /// Checks `one_of` against the setting of each option.
    pub(crate) fn check_one_of(&self, settings: &[Option<Setting>]) -> Result<(), String> {
        for group in self.one_of {
            let pairs = self.options.iter().zip(settings);
            let given =
                pairs.filter(|(option, given)| group.contains(&option.name) && given.is_some());
            if given.count() != 1 {
                return Err(format!("give exactly one of the options `{}`", group.join("` and `")));
            }
        }
        Ok(())
    }
}

/// An option of a pass.
#[derive(Debug)]
pub struct OptionInfo {
    name: &'static str,
    doc: &'static str,
    is_required: bool,
    describe: fn() -> String,
    default: fn() -> Option<Setting>,
}

impl OptionInfo {
    #[doc(hidden)]
    pub const fn __new(
        name: &'static str,
        doc: &'static str,
        is_required: bool,
        describe: fn() -> String,
        default: fn() -> Option<Setting>,
    ) -> Self {
        Self { name, doc, is_required, describe, default }
    }

    /// The name in pipelines.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The doc comment of the parameter.
    pub fn doc(&self) -> &'static str {
        self.doc
    }

    /// Whether it must be given.
    pub fn is_required(&self) -> bool {
        self.is_required
    }

    /// The values that it takes, in words.
    pub fn type_name(&self) -> String {
        (self.describe)()
    }

    /// Its value unless one is given.
    pub fn default(&self) -> Option<Setting> {
        (self.default)()
    }
}
