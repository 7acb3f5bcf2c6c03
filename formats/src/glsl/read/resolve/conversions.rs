//! Implicit conversions, and how they rank when overloads compete.

use shaderpass_runtime::ir::Scalar::{self, *};
use shaderpass_runtime::ir::Type;

/// Each converts only to those after it.
pub const NUMBERS: &[Scalar] = &[I16, U16, I32, U32, I64, U64, F16, F32, F64];

#[inline]
pub fn scalar_converts(from: Scalar, to: Scalar) -> bool {
    match from {
        _ if from == to => true,
        I16 => to != Bool,
        U16 => !matches!(to, Bool | I16),
        I32 => matches!(to, U32 | I64 | U64 | F32 | F64),
        U32 => matches!(to, I64 | U64 | F32 | F64),
        I64 => matches!(to, U64 | F64),
        F16 => matches!(to, F32 | F64),
        U64 | F32 => to == F64,
        _ => false,
    }
}

#[inline]
pub fn converts(from: Type, to: Type) -> bool {
    match (from.scalar(), to.scalar()) {
        _ if from == to => true,
        (Some(old), Some(new)) => from.with_scalar(new) == to && scalar_converts(old, new),
        _ => false,
    }
}

/// What the operands of a binary operator are converted to.
#[inline]
pub fn common_scalar(a: Scalar, b: Scalar) -> Option<Scalar> {
    if a == b {
        return Some(a);
    }
    NUMBERS.iter().copied().find(|&to| scalar_converts(a, to) && scalar_converts(b, to))
}

/// How much a conversion changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Promotion,
    WithinKind,
    ToFloat,
    ToDouble,
}

pub fn rank(from: Type, to: Type) -> Rank {
    match (from.scalar(), to.scalar()) {
        _ if from == to => Rank::Exact,
        (Some(I16 | U16), Some(I32)) | (Some(F16), Some(F32)) | (Some(F32), Some(F64)) => {
            Rank::Promotion
        }
        (Some(from), Some(to)) if from.is_float() == to.is_float() => Rank::WithinKind,
        (_, Some(F64)) => Rank::ToDouble,
        _ => Rank::ToFloat,
    }
}
