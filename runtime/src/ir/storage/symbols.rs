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

#[derive(Clone, Default)]
pub(crate) struct Symbols {
    text: String,
    entries: Arena<Symbol, Entry>,
    lookup: HashTable<Symbol>,
}

impl Symbols {
    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        // It cannot panic, and so costs nothing where only the presence of a name matters.
        let entry = self.entries.get(symbol);
        entry.and_then(|entry| self.text.get(entry.text.range())).unwrap_or_default()
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.lookup.find(FxBuildHasher.hash_one(name), |&symbol| self.get(symbol) == name).copied()
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(symbol) = self.find(name) {
            return symbol;
        }
        let Self { text, entries, lookup } = self;
        let run = Run { start: text.len() as u32, len: name.len() as u32 };
        text.push_str(name);
        let symbol = Symbol::at(entries.push(Entry { text: run, declared: false, suffix: 0 }));
        lookup.insert_unique(FxBuildHasher.hash_one(name), symbol, |&old| {
            FxBuildHasher.hash_one(&text[entries[old].text.range()])
        });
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
