//! `#[pass]`: parsing its arguments and signature, checking them, and expanding.

pub mod arguments;
pub mod check;
pub mod docs;
pub mod expand;
pub mod signature;
