//! The scalars of a buffer: where each is, and what it is called.

use std::fmt::Write;

use crate::ir::{ArrayLength, Literal, Module, Scalar, Type, TypeKind};

/// The number of parts of a type at an offset, in a buffer of `size` bytes.
pub fn count(module: &Module, ty: Type, offset: u32, size: usize) -> u32 {
    match module.type_kind(ty) {
        TypeKind::Array { length: ArrayLength::Runtime, stride, .. } => {
            (size as u32).saturating_sub(offset) / stride
        }
        _ => module.element_count(ty).unwrap_or(0),
    }
}

/// Visits the scalars in order, while `visit` returns `Some`. `bytes` count as `u32`.
pub fn scalars(
    module: &Module,
    ty: Type,
    offset: u32,
    size: usize,
    visit: &mut impl FnMut(u32, Scalar) -> Option<()>,
) -> Option<()> {
    match module.type_kind(ty) {
        TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => visit(offset, scalar),
        TypeKind::Bytes => (0..size as u32 / 4).try_for_each(|word| visit(4 * word, Scalar::U32)),
        _ => (0..count(module, ty, offset, size)).try_for_each(|index| {
            let (part, at) =
                module.element_type(ty, index).zip(module.element_offset(ty, index))?;
            scalars(module, part, offset + at, size, visit)
        }),
    }
}

/// The bytes that a buffer needs for this many elements of any runtime-sized array.
pub fn size_with(module: &Module, ty: Type, elements: u32) -> u64 {
    match module.type_kind(ty) {
        TypeKind::Bytes => 64 * u64::from(elements),
        TypeKind::Array { length: ArrayLength::Runtime, stride, .. } => {
            u64::from(stride) * u64::from(elements)
        }
        _ => match module.member_data(ty).last() {
            Some(last) if !module.is_constructible(last.ty) => {
                let end = u64::from(last.offset) + size_with(module, last.ty, elements);
                end.max(module.size_of(ty).into())
            }
            _ => module.size_of(ty).into(),
        },
    }
}

/// Such as `[3].colour.y`, for the scalar at an offset.
pub fn path(module: &Module, mut ty: Type, mut offset: u32) -> String {
    let mut path = String::new();
    loop {
        let (members, stride) = (module.member_data(ty), module.element_offset(ty, 1));
        let index = match (module.type_kind(ty), stride) {
            (TypeKind::Struct, _) => {
                members.iter().rposition(|it| it.offset <= offset).unwrap_or(0) as u32
            }
            (TypeKind::Bytes, _) => return format!(" at byte {offset}"),
            (_, Some(stride)) => offset / stride,
            _ => return path,
        };
        _ = match members.get(index as usize) {
            Some(member) => write!(path, ".{}", module.symbols.get(member.name)),
            None if ty.is_vector() && index < 4 => {
                write!(path, ".{}", &"xyzw"[index as usize..][..1])
            }
            None => write!(path, "[{index}]"),
        };
        offset = offset.saturating_sub(module.element_offset(ty, index).unwrap_or(0));
        ty = module.element_type(ty, index).unwrap_or(Type::INVALID);
    }
}

#[inline]
pub fn read(bytes: &[u8], offset: u32, scalar: Scalar) -> Option<Literal> {
    let own = bytes.get(offset as usize..)?.get(..scalar.size() as usize)?;
    Some(Literal::from_bytes(scalar, own))
}

#[inline]
pub fn write(bytes: &mut [u8], offset: u32, literal: Literal) -> Option<()> {
    let own = bytes.get_mut(offset as usize..)?.get_mut(..literal.scalar().size() as usize)?;
    own.copy_from_slice(&literal.to_bits().to_le_bytes()[..own.len()]);
    Some(())
}
