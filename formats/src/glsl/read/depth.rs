//! Recursion that cannot overflow the stack.

use shaderpass_runtime::limits::NESTING;

use super::fault::{Fault, Span};

/// Runs a step of a recursion that is this deep, on a new stack if the old one runs low.
#[inline]
pub fn with_stack<T>(depth: usize, step: impl FnOnce() -> T) -> T {
    /// Asking how much is left has a cost, which shallow shaders are spared.
    const STEPS_PER_CHECK: usize = 8;
    const ROOM: usize = if cfg!(debug_assertions) { 384 << 10 } else { 96 << 10 };
    if depth % STEPS_PER_CHECK == STEPS_PER_CHECK - 1 { grown(ROOM, step) } else { step() }
}

#[inline(never)]
fn grown<T>(room: usize, step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(room, 4 << 20, step)
}

pub fn too_deep(span: Span) -> Fault {
    let what = "brackets, blocks and `else if`";
    Fault::new(span, format!("{what} nest deeper than the limit of {NESTING}"))
}
