//! Interned names.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::ids::{Arena, Run, Symbol};

#[derive(Clone, Copy)]
struct Entry {
    text: Run,
    /// Whether something at module scope has, or had, this name.
    declared: bool,
    /// The last suffix tried for this name, so that making many of one name stays linear.
    suffix: u32,
}

#[derive(Clone)]
pub(crate) struct Symbols {
    text: String,
    entries: Arena<Symbol, Entry>,
    /// With the hash of each, so that neither growing nor a near miss reads any text.
    lookup: HashTable<(Symbol, u32)>,
}

fn hash_of(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// For a table that keeps half of each hash. It uses both ends of what it is given.
#[inline]
pub(super) fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Symbols {
    pub fn new() -> Self {
        let unused = Entry { text: Run::default(), declared: false, suffix: 0 };
        Self {
            text: String::with_capacity(1000),
            entries: Arena::new(unused, 60),
            lookup: HashTable::with_capacity(56),
        }
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        // It cannot panic, and so costs nothing where only the presence of a name matters.
        let entry = self.entries.get(symbol);
        entry.and_then(|entry| self.text.get(entry.text.range())).unwrap_or_default()
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_hashed(name, hash_of(name))
    }

    fn find_hashed(&self, name: &str, hash: u32) -> Option<Symbol> {
        let is_it = |&(symbol, own): &(Symbol, u32)| own == hash && self.get(symbol) == name;
        self.lookup.find(widened(hash), is_it).map(|&(symbol, _)| symbol)
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash_of(name);
        if let Some(symbol) = self.find_hashed(name, hash) {
            return symbol;
        }
        let text = Run { start: self.text.len() as u32, len: name.len() as u32 };
        self.text.push_str(name);
        let symbol = Symbol::at(self.entries.push(Entry { text, declared: false, suffix: 0 }));
        self.lookup.insert_unique(widened(hash), (symbol, hash), |&(_, hash)| widened(hash));
        symbol
    }

    /// Interns a module-scope name as it is.
    pub fn declare(&mut self, name: &str) -> Symbol {
        let symbol = self.intern(name);
        self.entries[symbol].declared = true;
        symbol
    }

    /// Interns a module-scope name, with a suffix if it is taken.
    pub fn declare_fresh(&mut self, name: &str) -> Symbol {
        let base = self.intern(name);
        if !self.entries[base].declared {
            self.entries[base].declared = true;
            return base;
        }
        loop {
            self.entries[base].suffix += 1;
            let candidate = format!("{name}_{}", self.entries[base].suffix);
            if self.find(&candidate).is_none() {
                return self.declare(&candidate);
            }
        }
    }
}
