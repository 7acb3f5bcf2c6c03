//! Typed indices into a module's arenas, and dense tables keyed by them.

use std::fmt;
use std::marker::PhantomData;
use std::mem::needs_drop;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

pub(super) mod sealed {
    pub trait Sealed: Sized {
        /// The position plus one, which is how an id is stored. Arenas and tables leave their first
        /// place unused, so that looking an id up needs no arithmetic.
        fn number(self) -> usize;

        fn numbered(number: u32) -> Option<Self>;
    }
}

/// An id that can key a [`Table`].
pub trait Id: Copy + sealed::Sealed {
    /// The position in its arena. Things made later have higher positions.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $vis:vis $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn at(index: usize) -> Self {
                // An arena grows by one at a time, so it cannot pass the last id unseen.
                Self(NonZeroU32::new((index as u32).wrapping_add(1)).expect("the module is too large"))
            }

            #[inline]
            pub(crate) const fn position(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl sealed::Sealed for $name {
            #[inline]
            fn number(self) -> usize {
                self.0.get() as usize
            }

            #[inline]
            fn numbered(number: u32) -> Option<Self> {
                NonZeroU32::new(number).map(Self)
            }
        }

        impl Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.position()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.position())
            }
        }
    )*};
}

ids! {
    /// An SSA value: a constant, a parameter or the result of an instruction.
    pub Value = "value";
    /// An instruction.
    pub Inst = "inst";
    /// A list of instructions. Each but the module's root block ends in a terminator.
    pub Block = "block";
    /// A type. Types are interned, so equal ids mean equal types. Scalars, vectors and matrices
    /// have the same id in every module.
    pub Type = "type";
    pub(crate) Symbol = "symbol";
    pub(crate) Slot = "slot";
}

/// A dense map from ids to values, in which every id starts out with the default value.
///
/// ```
/// # use shaderpass_runtime::ir::{Table, Type};
/// let mut seen = Table::<Type, bool>::new();
/// seen[Type::F32] = true;
/// assert!(seen[Type::F32] && !seen[Type::VEC4F]);
/// ```
#[derive(Clone, Debug)]
pub struct Table<K, V> {
    items: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K: Id, V: Default> Table<K, V> {
    /// Makes a table of default values.
    #[inline]
    pub fn new() -> Self {
        Self { items: Vec::new(), default: V::default(), key: PhantomData }
    }

    #[cold]
    fn grow(&mut self, key: K) {
        // What has no destructor is cheap to fill in, and most modules are small.
        let least = if needs_drop::<V>() { 8 } else { 512 / size_of::<V>().max(4) };
        self.items
            .reserve(least.max(1000 / size_of::<V>().max(1)).saturating_sub(self.items.len()));
        self.items.resize_with(least.max(key.number() + key.number() / 4 + 1), V::default);
    }
}

impl<K: Id, V: Default> Default for Table<K, V> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Id, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.items.get(key.number()).unwrap_or(&self.default)
    }
}

impl<K: Id, V: Default> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.number() >= self.items.len() {
            self.grow(key);
        }
        &mut self.items[key.number()]
    }
}

/// Storage that only grows, so that an id never comes to mean something else.
pub(crate) struct Arena<K, V> {
    items: Vec<V>,
    key: PhantomData<K>,
}

/// A copy is usually made to be edited, and without room it would be copied again at once.
impl<K, V: Copy> Clone for Arena<K, V> {
    fn clone(&self) -> Self {
        let len = self.items.len();
        let mut items = Vec::with_capacity(len + len / 4 + (2 * len).min(512));
        items.extend_from_slice(&self.items);
        Self { items, key: PhantomData }
    }
}

impl<K: Id, V: Copy> Arena<K, V> {
    /// `unused` fills the place that no id has.
    #[inline]
    pub fn new(unused: V, capacity: usize) -> Self {
        let mut items = Vec::with_capacity(capacity);
        items.push(unused);
        Self { items, key: PhantomData }
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.items.get(key.number())
    }

    /// Every id so far.
    #[inline]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = K> + use<K, V> {
        (1..self.items.len() as u32).filter_map(K::numbered)
    }

    /// Every item, with its id.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.ids().zip(self.as_slice())
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len() - 1
    }

    #[inline]
    pub fn as_slice(&self) -> &[V] {
        self.items.get(1..).unwrap_or_default()
    }

    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    /// Appends an item and returns its position.
    #[inline]
    pub fn push(&mut self, item: V) -> usize {
        self.items.push(item);
        self.items.len() - 2
    }
}

impl<K: Id, V> Index<K> for Arena<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.items[key.number()]
    }
}

impl<K: Id, V> IndexMut<K> for Arena<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.items[key.number()]
    }
}

/// A run of items in a shared pool. It keeps arena entries `Copy`, and so a clone a memcpy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    pub fn append<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        Self { start: start as u32, len: (pool.len() - start) as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}
