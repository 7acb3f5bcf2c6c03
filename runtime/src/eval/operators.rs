//! Operators and casts.

use super::Datum;
use crate::ir::{BinaryOp, Literal, Scalar, UnaryOp};

pub fn unary(operator: UnaryOp, x: Literal) -> Option<Literal> {
    Some(match (operator, x.as_int(), x.as_float()) {
        (UnaryOp::Neg, Some(int), _) => Literal::wrapping(x.scalar(), -int),
        (UnaryOp::Neg, _, float) => Literal::rounded(x.scalar(), -float?),
        (UnaryOp::Not, Some(int), _) => Literal::wrapping(x.scalar(), !int),
        (UnaryOp::Not, ..) => (!x.as_bool()?).into(),
    })
}

pub fn binary(operator: BinaryOp, lhs: &Datum, rhs: &Datum) -> Option<Datum> {
    let is_matrix = |datum: &Datum| matches!(datum.parts().first(), Some(Datum::Parts(_)));
    match (operator, lhs, rhs) {
        (BinaryOp::Mul, Datum::Parts(_), Datum::Parts(columns)) if is_matrix(rhs) => {
            let column = |column| {
                if is_matrix(lhs) { binary(operator, lhs, column) } else { dot(lhs, column) }
            };
            columns.iter().map(column).collect::<Option<_>>().map(Datum::Parts)
        }
        (BinaryOp::Mul, Datum::Parts(columns), Datum::Parts(weights)) if is_matrix(lhs) => {
            sum(columns
                .iter()
                .zip(weights)
                .map(|(column, weight)| binary(operator, column, weight)))
        }
        _ => Datum::zip(&[lhs, rhs], &|pair| scalar_binary(operator, pair[0], pair[1])),
    }
}

pub fn sum(terms: impl Iterator<Item = Option<Datum>>) -> Option<Datum> {
    terms.reduce(|total, term| binary(BinaryOp::Add, &total?, &term?))?
}

pub fn dot(lhs: &Datum, rhs: &Datum) -> Option<Datum> {
    sum(lhs.parts().iter().zip(rhs.parts()).map(|(x, y)| binary(BinaryOp::Mul, x, y)))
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
            Rem => x % y,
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

pub fn convert(x: Literal, to: Scalar) -> Literal {
    match (x.as_float(), x.as_int().unwrap_or(x.to_bits().into())) {
        (Some(float), _) if to == Scalar::Bool => (float != 0.0).into(),
        (Some(float), _) if to.is_float() => Literal::rounded(to, float),
        (Some(float), _) => {
            let [low, high] = to.convertible_range(x.scalar());
            Literal::wrapping(to, float.clamp(low, high) as i128)
        }
        (None, int) if to.is_float() => Literal::rounded(to, int as f64),
        (None, int) => Literal::from_bits(to, int as u64),
    }
}

pub fn bitcast(x: &Datum, to: Scalar) -> Datum {
    let bytes = |lane: Literal| {
        lane.to_bits().to_le_bytes().into_iter().take(lane.scalar().size() as usize)
    };
    let bytes: Vec<_> = x.lanes().into_iter().flat_map(bytes).collect();
    let lane = |chunk: &[u8]| {
        Literal::from_bits(to, chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    };
    Datum::of(bytes.chunks(to.size() as usize).map(lane))
}
