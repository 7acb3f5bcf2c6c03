//! Counting edits.

use std::sync::atomic::{AtomicU64, Ordering};

/// Identifies the contents of a module: where two revisions are equal, so are the contents.
///
/// A revision is never used again for other contents, in any module of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

/// Numbers are reserved this many at a time, so that threads do not contend on each edit.
const BATCH: u64 = 1 << 16;
static UNRESERVED: AtomicU64 = AtomicU64::new(BATCH);

pub(crate) struct Clock {
    pub now: Revision,
    /// The next reserved number. A multiple of `BATCH` means that none is left.
    next: u64,
    /// Counts the edits that removing new instructions cannot undo.
    pub lasting_edits: u64,
    /// During a rewrite, the position of the first instruction that it built.
    pub first_new: usize,
    /// The instructions before this position were valid once, and no value has changed its type
    /// since. So each still obeys its typing rule, unless it was edited, or calls or returns.
    pub well_typed: usize,
}

impl Clock {
    /// The clock of an empty module.
    pub fn new() -> Self {
        Self { now: Revision(0), next: 0, lasting_edits: 0, first_new: usize::MAX, well_typed: 0 }
    }

    /// Records the making or naming of an instruction.
    #[inline]
    pub fn touch_new(&mut self) {
        if self.next.is_multiple_of(BATCH) {
            self.next = UNRESERVED.fetch_add(BATCH, Ordering::Relaxed);
        }
        self.now = Revision(self.next);
        self.next += 1;
    }

    /// Records any other edit.
    #[inline]
    pub fn touch(&mut self) {
        self.lasting_edits += 1;
        self.touch_new();
    }

    /// Records that a value has another type.
    pub fn touch_types(&mut self) {
        self.well_typed = 0;
        self.touch();
    }

    /// Assigns to a place in the module. Assigning what is there already is no edit.
    pub fn set<T: PartialEq>(&mut self, place: &mut T, value: T) {
        if *place != value {
            *place = value;
            self.touch();
        }
    }
}

impl Clone for Clock {
    /// The reserved numbers stay with the original.
    fn clone(&self) -> Self {
        Self { next: 0, first_new: usize::MAX, well_typed: 0, ..*self }
    }
}
