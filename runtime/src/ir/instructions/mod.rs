//! The instruction set, and its typing rules.

pub(super) mod builtin_fn;
pub(super) mod capability;
pub(super) mod fault;
pub(super) mod op;
pub(super) mod signature;
pub(super) mod typing;
pub(super) mod views;
