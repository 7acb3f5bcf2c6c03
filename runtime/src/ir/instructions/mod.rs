//! The instruction set, and its typing rules.

#[macro_use]
mod table_macros;

pub(super) mod builtin_fn;
pub(super) mod capability;
#[allow(missing_docs, reason = "only `internals` exports it")]
pub(crate) mod columns;
pub(super) mod fault;
pub(super) mod op;
pub(super) mod printf;
#[allow(missing_docs, reason = "only `internals` exports it")]
pub(crate) mod signature;
pub(super) mod typing;
pub(super) mod views;
