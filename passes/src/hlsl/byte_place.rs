//! A pointer into a buffer as a number of bytes.

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use crate::buffers::retype::{add_twin, buffers, with_resource_type};

/// For each old buffer, the one that replaces it.
pub type Twins = FxHashMap<Value, Value>;

/// Gives each buffer of a space a twin. `retype` is given the type of one buffer, and returns the
/// new one, or `None` if it stays.
pub fn add_twins(
    module: &mut Module,
    space: fn(AddressSpace) -> bool,
    mut retype: impl FnMut(&mut Module, Var, Type) -> Option<Type>,
) -> Twins {
    let mut twins = Twins::default();
    for (var, pointer) in buffers(module, space) {
        if let Some(one) = retype(module, var, module.resource_type(pointer.pointee)) {
            let pointee = with_resource_type(module, pointer.pointee, one);
            twins.insert(var.result, add_twin(module, var, Pointer { pointee, ..pointer }));
        }
    }
    twins
}

pub struct BytePlace {
    /// The twin, or for a binding array, a pointer to one of its buffers.
    pub buffer: Value,
    /// Each index that is not a constant, as a `u32`, with its stride.
    pub terms: Vec<(Value, u32)>,
    pub constant: u32,
}

impl BytePlace {
    pub fn of(b: &Builder<'_>, twins: &Twins, pointer: Value) -> Option<Self> {
        b.target(pointer).filter(|to| to.space.is_host_shared())?;
        let (var, path) = b.access_path(pointer);
        let mut place = Self { buffer: *twins.get(&var)?, terms: Vec::new(), constant: 0 };
        let mut ty = b.target(var)?.pointee;
        for index in path {
            match (b.type_kind(ty), b.as_index(index)) {
                (TypeKind::BindingArray { .. }, _) => {
                    place.buffer = b.access(place.buffer, [index])
                }
                (_, Some(known)) => {
                    let offset = b.element_offset(ty, known).unwrap_or(u32::MAX);
                    place.constant = place.constant.saturating_add(offset);
                }
                (_, None) => {
                    let is_u32 = b.ty(index) == Type::U32;
                    let index = if is_u32 { index } else { b.convert(index, Scalar::U32) };
                    place.terms.push((index, b.element_offset(ty, 1)?));
                }
            }
            ty = b.element_type(ty, b.as_index(index).unwrap_or(0))?;
        }
        Some(place)
    }

    /// The offset of what is `further` bytes on, in whole units. Each stride is a multiple of them.
    pub fn offset(&self, b: &Builder<'_>, further: u32, unit: u32) -> Value {
        let constant = self.constant.saturating_add(further) / unit;
        let term = |&(index, stride): &(Value, u32)| match stride / unit {
            1 => index,
            factor => b.mul(index, factor),
        };
        match self.terms.iter().map(term).reduce(|sum, term| b.add(sum, term)) {
            None => b.operand(constant),
            Some(sum) if constant == 0 => sum,
            Some(sum) => b.add(sum, constant),
        }
    }
}

/// The type and the offset of each element of a matrix or a vector.
pub fn elements(b: &Builder<'_>, ty: Type) -> impl Iterator<Item = (Type, u32)> {
    let element = move |index| b.element_type(ty, index).zip(b.element_offset(ty, index));
    (0..b.element_count(ty).unwrap_or(0)).filter_map(element)
}
