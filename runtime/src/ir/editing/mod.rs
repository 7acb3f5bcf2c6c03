//! Changing what is there.

pub(super) mod copy;
pub(super) mod edit;
pub(super) mod inline;
mod retype;
pub(super) mod rewrite;
mod stage_io;
