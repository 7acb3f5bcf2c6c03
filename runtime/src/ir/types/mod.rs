//! Types, and their layout.

pub(super) mod interning;
mod resizing;
pub(super) mod scalar;
pub(super) mod spaces;
pub(super) mod structs;
pub(super) mod texture;
