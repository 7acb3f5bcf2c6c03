//! Interned spellings: of words, numbers and strings.

use std::ops::{Index, IndexMut};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::token::Keyword;

/// A spelling. Two are equal if their text is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);

pub struct Names(IndexMap<Box<str>, Option<Keyword>, FxBuildHasher>);

impl Names {
    /// The default name is the empty one.
    pub fn new() -> Self {
        let mut names = Self(IndexMap::with_capacity_and_hasher(128, FxBuildHasher));
        names.intern("");
        names
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Name {
        match self.find(text) {
            Some(name) => name,
            None => Name(self.0.insert_full(text.into(), Keyword::from_text(text)).0 as u32),
        }
    }

    #[inline]
    pub fn find(&self, text: &str) -> Option<Name> {
        self.0.get_index_of(text).map(|index| Name(index as u32))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        self.0.get_index(name.0 as usize).map_or("", |(text, _)| text)
    }

    #[inline]
    pub fn keyword(&self, name: Name) -> Option<Keyword> {
        self.0[name.0 as usize]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Something for each name, which is the default until it is set.
#[derive(Default)]
pub struct ByName<T> {
    entries: Vec<T>,
    default: T,
}

impl<T: Clone + Default> ByName<T> {
    pub fn for_all(names: &Names) -> Self {
        Self { entries: vec![T::default(); names.len()], default: T::default() }
    }
}

impl<T> Index<Name> for ByName<T> {
    type Output = T;

    #[inline]
    fn index(&self, name: Name) -> &T {
        self.entries.get(name.0 as usize).unwrap_or(&self.default)
    }
}

impl<T: Default> IndexMut<Name> for ByName<T> {
    #[inline]
    fn index_mut(&mut self, name: Name) -> &mut T {
        let index = name.0 as usize;
        if index >= self.entries.len() {
            self.entries.resize_with(index + 64, T::default);
        }
        &mut self.entries[index]
    }
}
