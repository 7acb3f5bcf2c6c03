//! A value at run time.

use std::rc::Rc;

use crate::ir::{Constant, Literal, Module, Scalar, Type, Value};

/// A scalar, a composite or a pointer.
#[derive(Clone)]
pub enum Datum {
    /// A scalar or a vector: its type, its number of lanes, and the raw form of each.
    Lanes(Scalar, u8, [u64; 4]),
    /// The columns, elements or members of anything larger.
    Parts(Rc<[Datum]>),
    /// A pointer, a texture or a sampler.
    Place(Place),
}

/// Where a pointer points. For a texture or a sampler: its variable, and its index there.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub region: u32,
    pub offset: u32,
}

impl From<Literal> for Datum {
    fn from(literal: Literal) -> Self {
        Self::Lanes(literal.scalar(), 1, [literal.raw(), 0, 0, 0])
    }
}

impl Default for Datum {
    fn default() -> Self {
        Literal::from(false).into()
    }
}

impl Datum {
    /// A scalar or a vector.
    pub fn of(lanes: impl IntoIterator<Item = Literal>) -> Self {
        let (mut scalar, mut count, mut raw) = (Scalar::Bool, 0, [0; 4]);
        for (slot, lane) in raw.iter_mut().zip(lanes) {
            (scalar, count, *slot) = (lane.scalar(), count + 1, lane.raw());
        }
        Self::Lanes(scalar, count, raw)
    }

    /// A value of a type, from its scalars in order.
    pub fn build(module: &Module, ty: Type, next: &mut impl FnMut(Scalar) -> Literal) -> Self {
        if let Some((scalar, count)) = ty.as_lanes() {
            return Self::of((0..count).map(|_| next(scalar)));
        }
        let parts =
            (0..module.element_count(ty).unwrap_or(0)).filter_map(|i| module.element_type(ty, i));
        Self::Parts(parts.map(|part| Self::build(module, part, next)).collect())
    }

    /// The caller must have checked that the type is not huge.
    pub fn of_constant(module: &Module, constant: Value) -> Option<Self> {
        let (ty, part) = (module.ty(constant), |part| Self::of_constant(module, part));
        let parts = match module.as_constant(constant)? {
            Constant::Literal(literal) => return Some(literal.into()),
            Constant::Zero => return Some(Self::build(module, ty, &mut Literal::zero)),
            Constant::Splat(all) => vec![part(all)?; module.element_count(ty)? as usize],
            Constant::Composite(each) => each.into_iter().map(part).collect::<Option<_>>()?,
        };
        if ty.is_vector() {
            return Some(Self::of(parts.iter().map(|part| part.lane(0))));
        }
        Some(Self::Parts(parts.into()))
    }

    /// The lanes of a scalar or a vector. Anything else has none.
    pub fn lanes(&self) -> impl DoubleEndedIterator<Item = Literal> + Clone {
        let count = if let Self::Lanes(_, count, _) = self { *count } else { 0 };
        (0..count.into()).map(|index| self.lane(index))
    }

    /// One lane of a vector. A scalar stands for every lane.
    #[inline]
    pub fn lane(&self, index: usize) -> Literal {
        match *self {
            Self::Lanes(scalar, count, raw) => {
                Literal::from_raw(scalar, raw[if count == 1 { 0 } else { index & 3 }])
            }
            _ => false.into(),
        }
    }

    /// The first lane, as an integer. A `bool` is 0 or 1.
    pub fn int(&self) -> i128 {
        self.lane(0).as_int().unwrap_or(self.lane(0).raw().into())
    }

    /// Where a pointer points.
    pub fn place(&self) -> Place {
        if let Self::Place(place) = self { *place } else { Place::default() }
    }

    /// The number of lanes or parts.
    #[expect(clippy::len_without_is_empty, reason = "no value is empty")]
    pub fn len(&self) -> usize {
        match self {
            Self::Lanes(_, count, _) => (*count).into(),
            Self::Parts(parts) => parts.len(),
            Self::Place(_) => 0,
        }
    }

    /// A lane or a part.
    pub fn part(&self, index: usize) -> Option<Self> {
        match self {
            Self::Parts(parts) => parts.get(index).cloned(),
            _ => (index < self.len()).then(|| self.lane(index).into()),
        }
    }

    /// The parts of what is neither a scalar nor a vector.
    pub fn parts(&self) -> &[Self] {
        if let Self::Parts(parts) = self { parts } else { &[] }
    }

    /// Every scalar in it, in order.
    pub fn flatten(&self) -> Vec<Literal> {
        self.lanes().chain(self.parts().iter().flat_map(Self::flatten)).collect()
    }

    /// Applies a function to each scalar.
    pub fn map(&self, function: impl Fn(Literal) -> Option<Literal> + Copy) -> Option<Self> {
        match self {
            Self::Parts(parts) => {
                parts.iter().map(|part| part.map(function)).collect::<Option<_>>().map(Self::Parts)
            }
            _ => Self::lanewise(self.len(), |index| function(self.lane(index))),
        }
    }

    /// A scalar or a vector, from a function of the lane.
    #[inline]
    pub fn lanewise(count: usize, function: impl Fn(usize) -> Option<Literal>) -> Option<Self> {
        let (mut scalar, mut raw) = (Scalar::Bool, [0; 4]);
        for (index, slot) in raw.iter_mut().enumerate().take(count) {
            let lane = function(index)?;
            (scalar, *slot) = (lane.scalar(), lane.raw());
        }
        Some(Self::Lanes(scalar, count as u8, raw))
    }
}
