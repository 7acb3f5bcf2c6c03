//! Where an instruction came from.

use std::panic::Location;

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A reader made it, and knows no place for it.
    #[default]
    Unknown,
    /// These bytes of the module's [`Source`](crate::ir::Source).
    Shader {
        /// The first byte.
        start: u32,
        /// One past the last byte.
        end: u32,
    },
    /// This line of Rust built it.
    Rust(&'static Location<'static>),
}
