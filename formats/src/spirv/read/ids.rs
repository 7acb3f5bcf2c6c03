//! What each id stands for.

use std::borrow::Cow;
use std::ffi::CStr;

use shaderpass_runtime::prelude::*;

use super::Reader;
use super::scope::Home;
use crate::vulkan::{Built, Marks, Reference, Refusal};

#[derive(Clone, Copy, Default)]
pub enum Item {
    #[default]
    Undefined,
    /// The index among the types, and its type as a value, once that is known.
    Type(u32, Option<Type>),
    Value(Value),
    Pointer(Reference),
    /// An image, a sampler or an acceleration structure, an array of them, or a pointer to one.
    Handle(Value),
    /// The same for an image with its sampler.
    Combined([Value; 2]),
    /// A pointer to a texel: the image, the coordinates and the sample.
    Texel([Value; 3]),
    /// The index among the functions.
    Function(u32),
    /// The index among the blocks.
    Label(u32),
    Set(InstructionSet),
    /// An `OpString`, or a `DebugSource` that names one: the position of the string.
    Text(u32),
    /// A decoration group, or the result of an instruction that has no value.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstructionSet {
    Glsl,
    Printf,
    SourceLevelDebug,
    /// By the specification, these can be removed.
    NonSemantic,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub item: Item,
    /// The position of its `OpName`, or 0.
    pub name: u32,
    /// Where it was defined, if that was in a function.
    pub home: Option<Home>,
    pub marks: Marks,
    /// For a pointer, the id of its type.
    pub ty: u32,
}

pub struct Ids {
    /// For each id, its index in `entries`. Zeroed memory costs nothing until it is touched, so
    /// sparse ids take no room.
    slots: Vec<u32>,
    /// The first is for every id that nothing has mentioned.
    entries: Vec<Entry>,
}

impl Ids {
    pub fn new(words: &[u32]) -> Self {
        let bound = words[3] as usize;
        let mut entries = Vec::with_capacity(bound.min(words.len() / 3) + 1);
        entries.push(Entry::default());
        Self { slots: vec![0; bound], entries }
    }

    #[inline]
    pub fn get(&self, id: u32) -> &Entry {
        &self.entries[self.slots.get(id as usize).map_or(0, |&slot| slot as usize)]
    }

    /// Gives an id its entry, if it is within the bound and nothing has mentioned it yet.
    #[inline(always)]
    pub fn add(&mut self, id: u32, home: Home) -> Option<&mut Entry> {
        let Some(slot @ 0) = self.slots.get_mut(id as usize).filter(|_| id != 0) else {
            return None;
        };
        *slot = self.entries.len() as u32;
        self.entries.push(Entry::default());
        let entry = self.entries.last_mut()?;
        entry.home = Some(home);
        Some(entry)
    }

    #[inline(always)]
    fn get_mut(&mut self, id: u32) -> Option<&mut Entry> {
        let slot = self.slots.get_mut(id as usize)?;
        if *slot == 0 {
            *slot = self.entries.len() as u32;
            self.entries.push(Entry::default());
        }
        Some(&mut self.entries[*slot as usize])
    }
}

#[cold]
fn out_of_bound(id: u32, origin: Origin) -> Refusal {
    Refusal::new(format!("the id %{id} is outside the bound in the header"), origin)
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn entry_mut(&mut self, id: u32) -> Built<&mut Entry> {
        match self.ids.get_mut(id) {
            Some(entry) if id != 0 => Ok(entry),
            _ => Err(out_of_bound(id, self.emit.origin)),
        }
    }

    /// Defines an id for the whole module.
    #[inline(always)]
    pub(super) fn declare(&mut self, id: u32, item: Item) -> Built<()> {
        let entry = self.entry_mut(id)?;
        if !matches!(entry.item, Item::Undefined) {
            return self.defined_twice(id);
        }
        entry.item = item;
        Ok(())
    }

    #[cold]
    pub(super) fn defined_twice(&self, id: u32) -> Built<()> {
        self.refuse(format!("the id %{id} is defined twice"))
    }

    /// The author's name for an id, or an empty one.
    pub(super) fn name(&self, id: u32) -> Cow<'a, str> {
        self.text_at(self.ids.get(id).name, 1)
    }

    /// The text of the instruction at a position, after some operands. Position 0 has none.
    pub(super) fn text_at(&self, at: u32, skipped: usize) -> Cow<'a, str> {
        if at == 0 {
            return "".into();
        }
        let (at, count) = (at as usize, (self.words[at as usize] >> 16) as usize);
        let bytes = self.bytes.get(4 * (at + 1 + skipped)..4 * (at + count)).unwrap_or_default();
        let text = CStr::from_bytes_until_nul(bytes).unwrap_or_default();
        text.to_str().map_or_else(|_| text.to_string_lossy(), Cow::Borrowed)
    }

    #[cold]
    pub(super) fn not_a<T>(&self, id: u32, wanted: &str) -> Built<T> {
        match self.ids.get(id).item {
            Item::Undefined => self.refuse(format!("%{id} is not defined before this use")),
            _ => self.refuse(format!("%{id} is not {wanted}")),
        }
    }
}
