//! Changing what is there.

pub(super) mod edit;
pub(super) mod inline;
pub(super) mod rewrite;
