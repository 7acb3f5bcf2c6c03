//! An array that no uniform buffer can declare, as the words that it covers.
//!
//! The whole rows of 16 bytes are an array of `vec4u`. The words before and after them are members
//! of their own, so that the neighbours of the array stay as they are.

use shaderpass::prelude::*;

use super::uniform_layout::{Members, ROW};

const WORD: u32 = 4;

pub struct Words {
    /// The offset of the old array.
    start: u32,
    rows: Option<Rows>,
    /// The offset and the member of each other word, or of the half of it that the array has.
    loose: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
struct Rows {
    start: u32,
    count: u32,
    member: u32,
}

/// An offset in bytes: a constant, and perhaps a `u32` to add to it.
#[derive(Clone, Copy)]
struct Offset {
    constant: u32,
    computed: Option<Value>,
}

impl Offset {
    fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.saturating_add(bytes), ..self }
    }

    fn value(self, b: &Builder<'_>) -> Option<Value> {
        let computed = self.computed?;
        Some(if self.constant == 0 { computed } else { b.add(computed, self.constant) })
    }
}

impl Words {
    /// Adds the members for an array at the offset `start`.
    pub fn cover(
        module: &mut Module,
        members: &mut Members,
        name: &str,
        array: Type,
        start: u32,
    ) -> Self {
        let end = start + module.size_of(array);
        let mut words = Self { start, rows: None, loose: Vec::new() };
        let mut offset = start;
        while offset < end {
            let count = (end - offset) / ROW;
            if offset.is_multiple_of(ROW) && count > 0 {
                let rows = module.array_type(Type::VEC4U, count);
                let member = members.add(name.to_owned(), rows, offset);
                words.rows = Some(Rows { start: offset, count, member });
                offset += count * ROW;
                continue;
            }
            let is_whole = offset.is_multiple_of(WORD) && end - offset >= WORD;
            let ty = if is_whole { Type::U32 } else { half_of(module, array) };
            words.loose.push((offset, members.add(format!("{name}_at_{offset}"), ty, offset)));
            offset += module.size_of(ty);
        }
        words
    }

    /// Loads the scalar, vector or matrix at `path` in the old array, whose type was `ty`.
    pub fn load(
        &self,
        b: &Builder<'_>,
        holder: Value,
        mut ty: Type,
        path: &[Value],
    ) -> Option<Value> {
        let mut offset = Offset { constant: self.start, computed: None };
        for &index in path {
            let known = b.as_index(index);
            if let Some(known) = known {
                offset = offset.plus(b.element_offset(ty, known)?);
            } else {
                let is_u32 = b.ty(index) == Type::U32;
                let index = if is_u32 { index } else { b.convert(index, Scalar::U32) };
                let term = b.mul(index, b.element_offset(ty, 1)?);
                offset.computed = Some(offset.computed.map_or(term, |sum| b.add(sum, term)));
            }
            ty = b.element_type(ty, known.unwrap_or(0))?;
        }
        self.value_at(b, holder, ty, offset)
    }

    fn value_at(&self, b: &Builder<'_>, holder: Value, ty: Type, offset: Offset) -> Option<Value> {
        if let Some(count) = b.element_count(ty) {
            let part = |index| {
                let offset = offset.plus(b.element_offset(ty, index)?);
                self.value_at(b, holder, b.element_type(ty, index)?, offset)
            };
            return Some(b.construct(ty, (0..count).map(part).collect::<Option<Vec<_>>>()?));
        }
        let word = self.word_at(b, holder, offset)?;
        Some(match b.size_of(ty) {
            2 => {
                let half = match offset.value(b) {
                    Some(bytes) => b.and(b.shr(bytes, 1), 1),
                    None => b.operand(offset.constant % WORD / 2),
                };
                b.access(b.bitcast(word, Type::vector(ty.scalar()?, 2)), [half])
            }
            WORD if ty == Type::U32 => word,
            WORD => b.bitcast(word, ty),
            _ => {
                let high = self.word_at(b, holder, offset.plus(WORD))?;
                b.bitcast(b.construct(Type::VEC2U, [word, high]), ty)
            }
        })
    }

    /// The word that holds a byte.
    fn word_at(&self, b: &Builder<'_>, holder: Value, offset: Offset) -> Option<Value> {
        let Some(bytes) = offset.value(b) else {
            let byte = offset.constant;
            if let Some(&loose) = self.loose.iter().find(|(at, _)| at / WORD == byte / WORD) {
                return loose_word(b, holder, loose);
            }
            let Rows { start, member, .. } = self.rows?;
            return Some(
                b.load(b.access(holder, [member, (byte - start) / ROW, byte % ROW / WORD])),
            );
        };
        let number = b.shr(bytes, 2);
        let mut word = self.rows.map(|Rows { start, count, member }| {
            let row = b.shr(if start == 0 { bytes } else { b.sub(bytes, start) }, 4);
            b.load(b.access(holder, [b.operand(member), b.min(row, count - 1), b.and(number, 3)]))
        });
        for &(at, member) in &self.loose {
            let loose = loose_word(b, holder, (at, member))?;
            word =
                Some(word.map_or(loose, |other| b.select(other, loose, b.eq(number, at / WORD))));
        }
        word
    }
}

/// A type of two bytes that needs no feature which the array did not.
fn half_of(module: &Module, array: Type) -> Type {
    let holds_f16 = module.types_holding(|ty| ty.scalar() == Some(Scalar::F16));
    if holds_f16[array] { Type::F16 } else { Scalar::U16.into() }
}

fn loose_word(b: &Builder<'_>, holder: Value, (offset, member): (u32, u32)) -> Option<Value> {
    let bits = b.load(b.access(holder, [member]));
    if b.ty(bits) == Type::U32 {
        return Some(bits);
    }
    let zero = b.zero(b.ty(bits));
    let halves = if offset.is_multiple_of(WORD) { [bits, zero] } else { [zero, bits] };
    Some(b.bitcast(b.construct(Type::vector(b.ty(bits).scalar()?, 2), halves), Type::U32))
}
