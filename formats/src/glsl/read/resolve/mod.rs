//! What the language defines: its types, conversions, scopes, and builtin functions and variables.
//! Nothing here builds an instruction.

pub mod conversions;
pub mod functions;
pub mod scopes;
pub mod textures;
pub mod types;
pub mod variables;
