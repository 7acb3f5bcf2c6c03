//! Passes in a crate of their own, which knows shaderpass by another name.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]

use renamed::prelude::*;

/// Where a flag lives.
#[derive(Clone, Copy, OptionValue)]
#[option(crate = renamed)]
pub enum Home {
    /// In private memory.
    Private,
    /// In workgroup memory.
    Workgroup,
}

/// Adds a variable.
#[pass(crate = renamed)]
pub fn add_flag(module: &mut Module, #[option(default = Home::Private)] home: Home) {
    let space = match home {
        Home::Private => AddressSpace::Private,
        Home::Workgroup => AddressSpace::Workgroup,
    };
    module.add_global("flag", space, Type::BOOL);
}

/// Has the name of a pass in the host.
#[pass(crate = renamed)]
pub fn contested(_module: &mut Module) {}

/// Adds two variables.
#[preset(crate = renamed)]
pub fn two_flags() -> PipelineBuilder {
    let steps = pipeline![AddFlag::new(), AddFlag::new().home(Home::Workgroup)];
    Pipeline::builder().pass(steps.expect("valid options"))
}
