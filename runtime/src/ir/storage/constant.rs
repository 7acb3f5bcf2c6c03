//! Interned constants, and names for them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ids::Run;
use super::module::{Def, ValueData};
use super::symbols::widened;
use crate::ir::{Literal, Module, Type, TypeKind, Value};
use crate::limits::CONSTANT_SCALARS;

/// What a constant holds. Each constant has one form: the first of these that fits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// A scalar.
    Literal(Literal),
    /// A composite of nothing but zeros.
    Zero,
    /// A vector, matrix or array whose elements are all this constant.
    Splat(Value),
    /// Any other composite, with a constant for each element.
    Composite(Vec<Value>),
}

#[derive(Clone, Copy)]
enum ConstantData {
    Literal(Literal),
    /// No elements for zero, one for a splat, or else all of them. Then the number of scalars
    /// that it takes to spell.
    Elements(Run, u32),
}

/// What makes a constant distinct.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Literal(Literal),
    Elements(Type, &'a [Value]),
}

impl ConstantData {
    #[inline]
    fn key(self, ty: Type, pool: &[Value]) -> Key<'_> {
        match self {
            Self::Literal(literal) => Key::Literal(literal),
            Self::Elements(run, _) => Key::Elements(ty, &pool[run.range()]),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Constants {
    data: Vec<ConstantData>,
    /// Each with its hash, so that neither growing nor a near miss reads any constant.
    interned: HashTable<(Value, u32)>,
    named: Vec<Value>,
    /// Those past [`CONSTANT_SCALARS`], for the validator.
    huge: Vec<Value>,
}

impl Constants {
    pub fn new() -> Self {
        Self {
            data: Vec::with_capacity(56),
            interned: HashTable::with_capacity(56),
            named: Vec::new(),
            huge: Vec::new(),
        }
    }
}

/// # Constants
impl Module {
    #[inline]
    fn intern_constant(&mut self, key: Key<'_>) -> Value {
        let hash = FxBuildHasher.hash_one(&key) as u32;
        let is_same = |&(old, own): &(Value, u32)| {
            own == hash
                && self
                    .constant_data(old)
                    .is_some_and(|it| it.key(self.ty(old), &self.value_lists) == key)
        };
        match self.constants.interned.find(widened(hash), is_same) {
            Some(&(old, _)) => old,
            None => self.add_constant(key, hash),
        }
    }

    fn add_constant(&mut self, key: Key<'_>, hash: u32) -> Value {
        let scalars = match key {
            Key::Elements(ty, &[all]) => {
                self.scalars_in(all).saturating_mul(self.element_count(ty).unwrap_or(1))
            }
            Key::Elements(_, each) => {
                each.iter().map(|&it| self.scalars_in(it)).fold(0, u32::saturating_add)
            }
            Key::Literal(_) => 1,
        };
        let Self {
            values,
            value_lists: pool,
            constants: Constants { data, interned, huge, .. },
            ..
        } = self;
        let (ty, held) = match key {
            Key::Literal(literal) => (literal.scalar().into(), ConstantData::Literal(literal)),
            Key::Elements(ty, elements) => {
                (ty, ConstantData::Elements(Run::append(pool, elements.iter().copied()), scalars))
            }
        };
        let position = data.len() as u32;
        data.push(held);
        let value = Value::at(values.push(ValueData::new(ty, Def::Constant(position))));
        interned.insert_unique(widened(hash), (value, hash), |&(_, hash)| widened(hash));
        huge.extend((scalars > CONSTANT_SCALARS).then_some(value));
        value
    }

    fn scalars_in(&self, constant: Value) -> u32 {
        match self.constant_data(constant) {
            Some(ConstantData::Elements(_, scalars)) => scalars.max(1),
            _ => 1,
        }
    }

    pub(crate) fn huge_constants(&self) -> &[Value] {
        &self.constants.huge
    }

    /// A scalar constant.
    pub fn constant(&mut self, literal: impl Into<Literal>) -> Value {
        self.intern_constant(Key::Literal(literal.into()))
    }

    /// The zero of a type. If it has none, the result has [`Type::INVALID`].
    pub fn zero(&mut self, ty: Type) -> Value {
        match self.type_kind(ty) {
            TypeKind::Scalar(scalar) => self.constant(Literal::zero(scalar)),
            _ if self.is_constructible(ty) => self.intern_constant(Key::Elements(ty, &[])),
            _ => self.intern_constant(Key::Elements(Type::INVALID, &[])),
        }
    }

    /// A composite constant, from one constant for each element or, except for a struct, one for
    /// them all. Returns `None` if the elements are not constants or do not fit the type.
    pub fn composite(&mut self, ty: Type, elements: &[Value]) -> Option<Value> {
        if !self.is_constructible(ty) {
            return None;
        }
        let count = self.element_count(ty)?;
        let can_splat = self.type_kind(ty) != TypeKind::Struct;
        if elements.len() != count as usize && !(can_splat && elements.len() == 1) {
            return None;
        }
        let mut plain = SmallVec::<[Value; 8]>::new();
        for (index, &element) in (0..).zip(elements) {
            if !self.is_constant(element) || self.element_type(ty, index) != Some(self.ty(element))
            {
                return None;
            }
            plain.push(self.unnamed_constant(element));
        }
        if plain.iter().all(|&element| self.is_zero(element)) {
            plain.clear();
        } else if can_splat && plain.iter().all(|&element| element == plain[0]) {
            plain.truncate(1);
        }
        Some(self.intern_constant(Key::Elements(ty, &plain)))
    }

    /// One element of a composite constant.
    pub(crate) fn constant_element(&mut self, whole: Value, index: u32) -> Option<Value> {
        let ty = self.ty(whole);
        let ConstantData::Elements(run, _) = self.constant_data(whole)? else { return None };
        if index >= self.element_count(ty)? {
            return None;
        }
        match &self.value_lists[run.range()] {
            [] => self.element_type(ty, index).map(|part| self.zero(part)),
            &[all] => Some(all),
            each => each.get(index as usize).copied(),
        }
    }

    /// Declares a module-scope name for a constant, like WGSL's `const`. The result is a value of
    /// its own, so that writers can use the name where the author did.
    ///
    /// # Panics
    /// If the value is not a constant.
    #[track_caller]
    pub fn add_named_constant(&mut self, name: &str, constant: Value) -> Value {
        assert!(self.is_constant(constant), "`{name}` must be given a constant");
        self.revision.touch();
        let mut data =
            ValueData::new(self.ty(constant), Def::Named(self.unnamed_constant(constant)));
        data.name = Some(self.symbols.declare_fresh(name));
        let value = Value::at(self.values.push(data));
        self.constants.named.push(value);
        self.constants.huge.extend((self.scalars_in(value) > CONSTANT_SCALARS).then_some(value));
        value
    }

    /// The constants declared by [`add_named_constant`](Self::add_named_constant).
    pub fn named_constants(&self) -> Vec<Value> {
        self.constants.named.clone()
    }

    /// The interned constant behind a named one. Any other value is returned as it is. Two
    /// constants hold the same thing exactly when this gives the same value for both.
    #[inline]
    pub fn unnamed_constant(&self, value: Value) -> Value {
        match self.values[value].def {
            Def::Named(constant) => constant,
            _ => value,
        }
    }

    #[inline]
    fn constant_data(&self, value: Value) -> Option<ConstantData> {
        let def = match &self.values[value].def {
            &Def::Named(constant) => &self.values[constant].def,
            def => def,
        };
        let &Def::Constant(position) = def else { return None };
        Some(self.constants.data[position as usize])
    }

    /// Whether a value is a constant.
    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.values[value].def, Def::Constant(_) | Def::Named(_))
    }

    /// Whether a value is a constant whose bits are all zero.
    #[inline]
    pub fn is_zero(&self, value: Value) -> bool {
        self.constant_data(value).is_some_and(|data| match data {
            ConstantData::Literal(literal) => literal.is_zero(),
            ConstantData::Elements(run, _) => run.len == 0,
        })
    }

    /// What a constant holds.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        Some(match self.constant_data(value)? {
            ConstantData::Literal(literal) => Constant::Literal(literal),
            ConstantData::Elements(run, _) => match self.value_lists[run.range()] {
                [] => Constant::Zero,
                [all] if self.type_kind(self.ty(value)) != TypeKind::Struct => Constant::Splat(all),
                ref each => Constant::Composite(each.to_vec()),
            },
        })
    }

    /// Each lane of a scalar or vector constant.
    pub fn constant_lanes(&self, value: Value) -> Option<Vec<Literal>> {
        let (scalar, count) = self.ty(value).as_lanes()?;
        let all = match self.as_constant(value)? {
            Constant::Literal(literal) => literal,
            Constant::Zero => Literal::zero(scalar),
            Constant::Splat(all) => self.as_literal(all)?,
            Constant::Composite(each) => {
                return each.into_iter().map(|it| self.as_literal(it)).collect();
            }
        };
        Some(vec![all; count as usize])
    }

    /// The value of a scalar constant.
    #[inline]
    pub fn as_literal(&self, value: Value) -> Option<Literal> {
        match self.constant_data(value)? {
            ConstantData::Literal(literal) => Some(literal),
            ConstantData::Elements(..) => None,
        }
    }

    /// The value of an integer constant that can serve as an index.
    #[inline]
    pub fn as_index(&self, value: Value) -> Option<u32> {
        self.as_literal(value).filter(|it| it.scalar().is_integer())?.raw().try_into().ok()
    }
}
