//! What the other crates of shaderpass need of the runtime. Any release may change it.

pub use crate::arithmetic::{Datum, binary, compute, convert, unary};
pub use crate::ir::instructions::columns::{Combiner, Convergence, Dialect, Family, Participants};
pub use crate::ir::instructions::signature::{Bound, Class, Pattern, Signature};
pub use crate::printf::format_message;
