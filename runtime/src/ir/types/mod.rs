//! Types, and their layout.

pub(super) mod interning;
pub(super) mod scalar;
pub(super) mod spaces;
pub(super) mod structs;
pub(super) mod texture;
