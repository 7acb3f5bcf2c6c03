//! The words of one output, and which of them each name space has given out.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A word by its number, so that its text is looked up once. The default is the empty word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Word(u32);

/// The kinds of name space. One of each is open at a time.
#[derive(Clone, Copy)]
pub enum Space {
    Global,
    Local,
    Member,
}

/// What a name space knows of a word.
#[derive(Clone, Copy, Default)]
pub struct Claim {
    pub is_taken: bool,
    /// Whether an author gave it, so that a generated name must leave it.
    pub is_wanted: bool,
    /// The last suffix that was tried after it.
    suffix: u32,
    /// Which opening of the space this is about.
    opening: u32,
}

#[derive(Default)]
struct Entry {
    claims: [Claim; 3],
    /// The nearest identifier, once that is known.
    identifier: Option<Word>,
    is_never_shadowed: bool,
}

pub struct Words<'a> {
    entries: IndexMap<Cow<'a, str>, Entry, FxBuildHasher>,
    openings: [u32; 3],
    to_identifier: fn(&str) -> Cow<'_, str>,
}

impl<'a> Words<'a> {
    /// `given` is about how many names the authors gave.
    pub fn new(to_identifier: fn(&str) -> Cow<'_, str>, given: usize) -> Self {
        let mut entries = IndexMap::with_capacity_and_hasher(given + given / 2 + 32, FxBuildHasher);
        entries.insert("".into(), Entry::default());
        Self { entries, openings: [0; 3], to_identifier }
    }

    pub fn intern(&mut self, text: impl Into<Cow<'a, str>>) -> Word {
        let entry = self.entries.entry(text.into());
        let word = Word(entry.index() as u32);
        entry.or_default();
        word
    }

    #[inline]
    pub fn text(&self, word: Word) -> &str {
        self.entries.get_index(word.0 as usize).map_or("", |(text, _)| text)
    }

    /// Closes a name space, and opens an empty one of its kind.
    pub fn reopen(&mut self, space: Space) {
        self.openings[space as usize] += 1;
    }

    #[inline]
    pub fn claim(&mut self, space: Space, word: Word) -> &mut Claim {
        let opening = self.openings[space as usize];
        let claim = &mut self.entries[word.0 as usize].claims[space as usize];
        if claim.opening != opening {
            *claim = Claim { opening, ..Claim::default() };
        }
        claim
    }

    pub fn want(&mut self, space: Space, text: impl Into<Cow<'a, str>>) -> Word {
        let word = self.intern(text);
        self.claim(space, word).is_wanted = true;
        word
    }

    pub fn take(&mut self, space: Space, text: impl Into<Cow<'a, str>>) {
        let word = self.intern(text);
        self.claim(space, word).is_taken = true;
    }

    pub fn is_global(&self, word: Word) -> bool {
        self.entries[word.0 as usize].claims[Space::Global as usize].is_taken
    }

    pub fn never_shadow(&mut self, word: Word) {
        self.entries[word.0 as usize].is_never_shadowed = true;
    }

    pub fn is_never_shadowed(&self, word: Word) -> bool {
        self.entries[word.0 as usize].is_never_shadowed
    }

    fn identifier(&mut self, word: Word) -> Word {
        if let Some(known) = self.entries[word.0 as usize].identifier {
            return known;
        }
        let identifier = match (self.to_identifier)(self.text(word)) {
            Cow::Borrowed(_) => word,
            Cow::Owned(other) => self.intern(other),
        };
        *self.entries[word.0 as usize].identifier.insert(identifier)
    }

    /// Takes the free identifier that is nearest to a wish. `is_given` says that it is an author's.
    pub fn choose(
        &mut self,
        space: Space,
        wish: Word,
        is_given: bool,
        is_barred: impl Fn(&Self, Word) -> bool,
    ) -> Word {
        let base = self.identifier(wish);
        let mut word = base;
        loop {
            let claim = *self.claim(space, word);
            let is_free = !claim.is_taken && (!claim.is_wanted || is_given && word == wish);
            if is_free && !is_barred(self, word) {
                self.claim(space, word).is_taken = true;
                return word;
            }
            self.claim(space, base).suffix += 1;
            let suffix = self.claim(space, base).suffix;
            let stem = self.text(base).trim_end_matches('_');
            word = self.intern([stem, "_", itoa::Buffer::new().format(suffix)].concat());
        }
    }
}
