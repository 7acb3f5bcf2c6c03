//! Operators and casts.

use super::Datum;
use crate::ir::{BinaryOp, Literal, Scalar, UnaryOp};

/// An operator on one lane.
pub fn unary(operator: UnaryOp, x: Literal) -> Option<Literal> {
    Some(match (operator, x.as_int(), x.as_float()) {
        (UnaryOp::Neg, Some(int), _) => Literal::wrapping(x.scalar(), -int),
        (UnaryOp::Neg, _, float) => Literal::rounded(x.scalar(), -float?),
        (UnaryOp::Not, Some(int), _) => Literal::wrapping(x.scalar(), !int),
        (UnaryOp::Not, ..) => (!x.as_bool()?).into(),
    })
}

/// An operator on scalars, vectors or matrices.
pub fn binary(operator: BinaryOp, lhs: &Datum, rhs: &Datum) -> Option<Datum> {
    let by_column = |columns: &[Datum], column: &dyn Fn(usize, &Datum) -> Option<Datum>| {
        columns
            .iter()
            .enumerate()
            .map(|(index, it)| column(index, it))
            .collect::<Option<_>>()
            .map(Datum::Parts)
    };
    match (lhs, rhs) {
        (Datum::Parts(left), Datum::Parts(right)) => {
            by_column(right, &|index, column| match operator {
                BinaryOp::Mul => binary(operator, lhs, column),
                _ => binary(operator, left.get(index)?, column),
            })
        }
        (Datum::Parts(columns), scale) | (scale, Datum::Parts(columns)) if scale.len() == 1 => {
            by_column(columns, &|_, column| binary(operator, column, scale))
        }
        (Datum::Parts(columns), _) => sum(columns
            .iter()
            .zip(rhs.lanes())
            .map(|(column, weight)| binary(operator, column, &weight.into()))),
        (_, Datum::Parts(columns)) => {
            Datum::lanewise(columns.len(), |index| Some(dot(lhs, &columns[index])?.lane(0)))
        }
        _ => Datum::lanewise(lhs.len().max(rhs.len()), |index| {
            scalar_binary(operator, lhs.lane(index), rhs.lane(index))
        }),
    }
}

pub fn sum(terms: impl Iterator<Item = Option<Datum>>) -> Option<Datum> {
    terms.reduce(|total, term| binary(BinaryOp::Add, &total?, &term?))?
}

pub fn dot(lhs: &Datum, rhs: &Datum) -> Option<Datum> {
    sum(binary(BinaryOp::Mul, lhs, rhs)?.lanes().map(|term| Some(term.into())))
}

fn compare<T: PartialOrd>(operator: BinaryOp, x: T, y: T) -> Option<Literal> {
    Some(Literal::from(match operator {
        BinaryOp::Eq => x == y,
        BinaryOp::Ne => x != y,
        BinaryOp::Lt => x < y,
        BinaryOp::Le => x <= y,
        BinaryOp::Gt => x > y,
        BinaryOp::Ge => x >= y,
        _ => return None,
    }))
}

fn scalar_binary(operator: BinaryOp, lhs: Literal, rhs: Literal) -> Option<Literal> {
    use BinaryOp::*;
    let scalar = lhs.scalar();
    if let Some((x, y)) = lhs.as_float().zip(rhs.as_float()) {
        let result = match operator {
            Add => x + y,
            Sub => x - y,
            Mul => x * y,
            Div => x / y,
            Rem => {
                let round = |value| Literal::rounded(scalar, value).as_float();
                x - round(y * round(x / y)?.trunc())?
            }
            _ => return compare(operator, x, y),
        };
        return Some(Literal::rounded(scalar, result));
    }
    let [x, y] = [lhs, rhs].map(|side| side.as_int().unwrap_or(side.to_bits().into()));
    let result = match operator {
        Add => x + y,
        Sub => x - y,
        Mul => x.wrapping_mul(y),
        // The overflowing signed division wraps to the dividend by itself.
        Div => x.checked_div(y).unwrap_or(x),
        Rem => x.checked_rem(y).unwrap_or(0),
        BitAnd => x & y,
        BitOr => x | y,
        BitXor => x ^ y,
        Shl => x << (y % i128::from(8 * scalar.size())),
        Shr => x >> (y % i128::from(8 * scalar.size())),
        _ => return compare(operator, x, y),
    };
    Some(Literal::from_bits(scalar, result as u64))
}

/// The nearest number of another type.
pub fn convert(x: Literal, to: Scalar) -> Literal {
    match (x.as_float(), x.as_int().unwrap_or(x.to_bits().into())) {
        (Some(float), _) if to == Scalar::Bool => (float != 0.0).into(),
        (Some(float), _) if to.is_float() => Literal::rounded(to, float),
        (Some(float), _) => {
            let [low, high] = to.convertible_range(x.scalar());
            Literal::wrapping(to, float.max(low).min(high) as i128)
        }
        (None, int) if to == Scalar::F32 => (int as f32).into(),
        (None, int) if to.is_float() => Literal::rounded(to, int as f64),
        (None, int) => Literal::from_bits(to, int as u64),
    }
}

pub fn bitcast(x: &Datum, to: Scalar) -> Datum {
    let bytes = |lane: Literal| {
        lane.to_bits().to_le_bytes().into_iter().take(lane.scalar().size() as usize)
    };
    let bytes: smallvec::SmallVec<[u8; 32]> = x.lanes().flat_map(bytes).collect();
    Datum::of(bytes.chunks(to.size() as usize).map(|chunk| Literal::from_bytes(to, chunk)))
}
