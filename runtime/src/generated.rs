//! What generated code and the other shaderpass crates call. Nothing here is a promise.

pub use crate::diagnostic::did_you_mean;
pub use crate::ir::{Capabilities, Capability, Module};
pub use crate::pass::error::Outcome;
pub use crate::pass::info::{Check, Declaration};
pub use crate::pass::json::{NotSerialized, Returned};
pub use crate::pass::option::choose;
pub use crate::pass::order::first_conflict;
pub use crate::pass::wrapper::{panic_message, run};
pub use crate::pass::{
    Entry, OptionInfo, OptionValue, Pass, PassError, PassInfo, PassResult, Setting,
};
pub use crate::pipeline::{Pipeline, PipelineBuilder};
pub use crate::{__shaderpass_register as register, analysis::Analysis};
pub use shaderpass_macros::checked_pipeline;
pub use std::string::String;
pub use std::{vec, vec::Vec};

/// The setting of an option, if one is given.
pub fn read_option<T>(
    settings: &[(String, Setting)],
    name: &str,
    read: fn(&Setting) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let setting = settings.iter().find(|(given, _)| given == name);
    setting
        .map(|(_, setting)| read(setting).map_err(|cause| format!("the option `{name}`: {cause}")))
        .transpose()
}

/// Refuses a required option that is not given.
pub fn require_option<T>(value: Option<T>, name: &str) -> Result<T, String> {
    value.ok_or_else(|| {
        format!("the option `{name}` must be given, as `({name}=...)` after the name of the pass")
    })
}

/// Formats a typed pass as its pipeline text.
pub fn debug<P: Pass>(pass: &P, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    crate::pipeline::write_pass(f, pass)
}

// The choice is made here because a `cfg` in generated code would test the user's features.
pub use linking::*;

#[cfg(not(feature = "linkme"))]
mod linking {
    pub use inventory;

    use super::Entry;

    inventory::collect!(Entry);

    pub(crate) fn registered() -> impl Iterator<Item = &'static Entry> {
        inventory::iter::<Entry>.into_iter()
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __shaderpass_register {
        ($entry:expr) => {
            $crate::__private::inventory::submit!($entry);
        };
    }
}

#[cfg(feature = "linkme")]
mod linking {
    pub use linkme;

    use super::Entry;

    #[linkme::distributed_slice]
    pub static SHADERPASS_ENTRIES: [Entry];

    pub(crate) fn registered() -> impl Iterator<Item = &'static Entry> {
        SHADERPASS_ENTRIES.iter()
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __shaderpass_register {
        ($entry:expr) => {
            const _: () = {
                #[$crate::__private::linkme::distributed_slice(
                    $crate::__private::SHADERPASS_ENTRIES
                )]
                #[linkme(crate = $crate::__private::linkme)]
                static ENTRY: $crate::__private::Entry = $entry;
            };
        };
    }
}
