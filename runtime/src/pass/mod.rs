//! Passes: what they declare, their options, their errors, and the registry that finds them by name.
//!
//! [`#[pass]`](macro@crate::pass) makes a function into a type that implements [`Pass`].

pub(crate) mod error;
pub(crate) mod info;
mod journal;
pub(crate) mod json;
pub(crate) mod option;
pub(crate) mod order;
pub(crate) mod registry;
mod setting;
pub(crate) mod wrapper;

pub use error::{PassError, PassResult};
pub use info::{OptionInfo, PassInfo};
pub use journal::{Remark, Subject};
pub use option::OptionValue;
pub use registry::{Entry, Registry};
pub use setting::Setting;
pub use shaderpass_macros::OptionValue;

pub(crate) use info::{Check, Declaration};
pub(crate) use journal::Journal;
pub(crate) use option::choose;

use crate::ir::Module;

/// A pass with its options set. [`#[pass]`](macro@crate::pass) implements it; nothing else can.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pass",
    note = "`#[pass] fn my_pass` makes the pass `MyPass`"
)]
pub trait Pass: Clone + Send + Sync + 'static {
    /// What the pass returns, besides its edits.
    type Output: Send + Sync + 'static;

    /// What the pass declares.
    const INFO: &'static PassInfo;

    /// Tells the pass from all others. It is apart from `INFO` so that two passes may name each other.
    #[doc(hidden)]
    const __ID: &'static str;

    #[doc(hidden)]
    fn __from_settings(settings: &[(String, Setting)]) -> Result<Self, String>;

    #[doc(hidden)]
    fn __settings(&self) -> Vec<Option<Setting>>;

    #[doc(hidden)]
    fn __body(&self, module: &mut Module) -> PassResult<Self::Output>;
}
