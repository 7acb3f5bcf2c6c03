//! Arrays such as `gl_ClipDistance[]`, whose length is one more than their highest index.
//!
//! That is known only at the end of the shader. So a first walk gives each one element and notes its
//! indices, and in the rare shader where that was too few, a second walk has the real lengths.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::{ArrayLength, Type, TypeKind};

use super::Lowerer;
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::syntax::{ExprId, ExprKind};

#[derive(Clone, Copy)]
struct Extent {
    length: ArrayLength,
    /// Whether it is of resources, whose number may be left to the pipeline.
    may_stay_open: bool,
    /// Whether a second declaration has given the length.
    is_declared: bool,
}

#[derive(Default)]
pub struct ImpliedLengths {
    extents: FxHashMap<Name, Extent>,
    is_second_walk: bool,
}

impl ImpliedLengths {
    pub fn for_second_walk(&mut self) -> Option<Self> {
        let has_grown = self.extents.values().any(|extent| extent.length != ArrayLength::Fixed(1));
        has_grown.then(|| Self { extents: std::mem::take(&mut self.extents), is_second_walk: true })
    }

    pub fn length(&mut self, name: Name, may_stay_open: bool) -> ArrayLength {
        let first = Extent { length: ArrayLength::Fixed(1), may_stay_open, is_declared: false };
        let extent = *self.extents.entry(name).or_insert(first);
        if self.is_second_walk { extent.length } else { first.length }
    }

    /// Takes the length from a second declaration. Returns false if the first had one.
    pub fn declare_again(&mut self, name: Name, length: ArrayLength) -> bool {
        let Some(extent) = self.extents.get_mut(&name) else { return false };
        *extent = Extent { length, is_declared: true, ..*extent };
        true
    }
}

impl Lowerer<'_> {
    /// The type of a variable, with the implied length if it leaves its own out.
    pub(super) fn with_implied_length(&mut self, name: Name, ty: Type) -> Result<Type> {
        let TypeKind::Array { element, length: ArrayLength::Runtime, .. } =
            self.module().type_kind(ty)
        else {
            self.check_sized(ty, self.here())?;
            return Ok(ty);
        };
        self.check_sized(element, self.here())?;
        let length = self.implied.length(name, false);
        self.array_of(element, length)
    }

    /// Notes an index into an array of one element, and returns whether the array grows to fit it.
    pub(super) fn note_index(&mut self, array: ExprId, index: Option<i128>) -> Result<bool> {
        let (ExprKind::Name(name) | ExprKind::Field(_, name)) = self.syntax[array].kind else {
            return Ok(false);
        };
        let is_second_walk = self.implied.is_second_walk;
        let Some(extent) = self.implied.extents.get_mut(&name) else { return Ok(false) };
        match (index, extent.length) {
            _ if is_second_walk => return Ok(false),
            _ if extent.is_declared => {}
            (Some(index), ArrayLength::Fixed(count)) => {
                extent.length = count.max(index.clamp(0, i32::MAX.into()) as u32 + 1).into();
            }
            (None, _) if extent.may_stay_open => extent.length = ArrayLength::Runtime,
            (None, _) if !self.names.text(name).starts_with("gl_SampleMask") => {
                let rule =
                    "must be declared with its length, to take an index that is not constant";
                refuse!(self.syntax[array].span, "`{}` {rule}", self.text(name));
            }
            _ => {}
        }
        Ok(true)
    }
}
