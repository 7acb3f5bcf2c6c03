//! How a module is stored, and the questions that it answers.

pub(super) mod constant;
pub(super) mod function;
pub(super) mod function_id;
pub(super) mod ids;
pub(super) mod interface;
pub(super) mod io;
pub(super) mod literal;
pub(super) mod module;
pub(super) mod origin;
pub(super) mod query;
pub(super) mod revision;
pub(super) mod source;
pub(super) mod symbols;
pub(super) mod walk;
