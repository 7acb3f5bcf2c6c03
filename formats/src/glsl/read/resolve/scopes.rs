//! Nested scopes, in which a name is found in constant time.

use crate::glsl::read::fault::Span;
use crate::glsl::read::names::{ByName, Name, Names};

struct Entry<T> {
    name: Name,
    span: Span,
    meaning: T,
    /// The entry that this one hides.
    hidden: Option<u32>,
}

pub struct Scopes<T> {
    /// Of all open scopes, outermost first.
    entries: Vec<Entry<T>>,
    visible: ByName<Option<u32>>,
    /// Where the innermost scope starts.
    start: usize,
}

/// What it takes to close a scope.
#[must_use]
pub struct Outer(usize);

impl<T> Scopes<T> {
    pub fn new(names: &Names) -> Self {
        Self { entries: Vec::with_capacity(32), visible: ByName::for_all(names), start: 0 }
    }

    pub fn open(&mut self) -> Outer {
        Outer(std::mem::replace(&mut self.start, self.entries.len()))
    }

    pub fn close(&mut self, outer: Outer) {
        for entry in self.entries.drain(self.start..).rev() {
            self.visible[entry.name] = entry.hidden;
        }
        self.start = outer.0;
    }

    /// Where the innermost scope declares a name, if it does.
    pub fn declared_here(&self, name: Name) -> Option<Span> {
        let index = self.visible[name]? as usize;
        (index >= self.start).then(|| self.entries[index].span)
    }

    pub fn declare(&mut self, name: Name, span: Span, meaning: T) {
        let hidden = self.visible[name].replace(self.entries.len() as u32);
        self.entries.push(Entry { name, span, meaning, hidden });
    }

    #[inline]
    pub fn find(&self, name: Name) -> Option<&T> {
        Some(&self.entries[self.visible[name]? as usize].meaning)
    }

    pub fn all(&self) -> impl Iterator<Item = (Name, &T)> {
        self.entries.iter().map(|entry| (entry.name, &entry.meaning))
    }
}
