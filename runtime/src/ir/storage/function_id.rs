//! The id of a function, which remembers its module.
//!
//! Of all ids, a function's is the one that users carry from one module to another, and a call to
//! it can be valid by chance. So it has a mark in its high bits. The mark takes no part in
//! equality, order or hashing, and so no output depends on it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::ids::sealed::Sealed;
use crate::ir::{Id, Module};

/// A function. One with a [`Stage`](crate::ir::Stage) is an entry point.
#[derive(Clone, Copy)]
pub struct Function(NonZeroU32);

const NUMBER_BITS: u32 = 24;
const NUMBER_MASK: u32 = (1 << NUMBER_BITS) - 1;

/// What a module and its clones put on their functions. One other module in 255 has the same.
#[derive(Clone, Copy)]
pub(crate) struct Mark(u32);

impl Mark {
    pub fn new() -> Self {
        static MODULES: AtomicU32 = AtomicU32::new(0);
        Self((MODULES.fetch_add(1, Relaxed) % 255 + 1) << NUMBER_BITS)
    }
}

impl Function {
    /// An id without a mark, which any module takes for its own.
    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        assert!(index < NUMBER_MASK as usize, "the module is too large");
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

impl Module {
    /// The id of the function at a position of the arena.
    #[inline]
    pub(crate) fn function_at(&self, index: usize) -> Function {
        Function(Function::at(index).0 | self.mark.0)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_is_own(&self, function: Function) {
        let mark = function.0.get() & !NUMBER_MASK;
        assert!(
            mark == self.mark.0 || mark == 0,
            "this function belongs to another module; `import` copies it into this one"
        );
    }
}

impl Sealed for Function {
    #[inline]
    fn number(self) -> usize {
        (self.0.get() & NUMBER_MASK) as usize
    }

    #[inline]
    fn numbered(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }
}

impl Id for Function {
    #[inline]
    fn index(self) -> usize {
        self.number() - 1
    }
}

impl PartialEq for Function {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for Function {}

impl PartialOrd for Function {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Function {
    fn cmp(&self, other: &Self) -> Ordering {
        self.number().cmp(&other.number())
    }
}

impl Hash for Function {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.number() as u32);
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "function{}", self.index())
    }
}
