//! The builtin functions on whole vectors and matrices.

use super::Datum;
use super::operators::{binary, dot, sum};
use crate::ir::BinaryOp::{Div, Mul, Sub};
use crate::ir::BuiltinFn::{self, *};
use crate::ir::Literal;

pub fn call(function: BuiltinFn, args: &[Datum]) -> Option<Datum> {
    let x = args.first()?;
    let number = |datum: &Datum| datum.lane(0).as_float();
    let like_x = |value: f64| Datum::from(Literal::rounded(x.lane(0).scalar(), value));
    let scale = |datum: &Datum, factor: f64| binary(Mul, datum, &like_x(factor));
    match (function, &args[1..]) {
        (Dot, [y]) => dot(x, y),
        (Length, _) => {
            let square = x.lanes().try_fold(0.0, |sum, lane| Some(sum + lane.as_float()?.powi(2)));
            Some(like_x(square?.sqrt()))
        }
        (Distance, [y]) => call(Length, &[binary(Sub, x, y)?]),
        (Normalize, _) => binary(Div, x, &call(Length, args)?),
        (Cross, [y]) => {
            let turned = |v: &Datum, by: usize| Datum::of(v.lanes().cycle().skip(by).take(3));
            let product = |a, b| binary(Mul, &turned(x, a), &turned(y, b));
            binary(Sub, &product(1, 2)?, &product(2, 1)?)
        }
        (FaceForward, [incident, reference]) => {
            scale(x, if number(&dot(incident, reference)?)? < 0.0 { 1.0 } else { -1.0 })
        }
        (Reflect, [normal]) => binary(Sub, x, &scale(normal, 2.0 * number(&dot(normal, x)?)?)?),
        (Refract, [normal, ratio]) => {
            let (ratio, cosine) = (number(ratio)?, number(&dot(normal, x)?)?);
            match 1.0 - ratio * ratio * (1.0 - cosine * cosine) {
                k if k < 0.0 => binary(Sub, x, x),
                k => binary(Sub, &scale(x, ratio)?, &scale(normal, ratio * cosine + k.sqrt())?),
            }
        }
        (Transpose, _) => {
            let row = |row: usize| Datum::of(x.parts().iter().map(|column| column.lane(row)));
            Some(Datum::Parts((0..x.parts().first()?.len()).map(row).collect()))
        }
        (Determinant, _) => determinant(x.parts()),
        (Inverse, _) => {
            let (size, whole) = (x.len(), determinant(x.parts())?);
            let entry = |c, r| Some(binary(Div, &cofactor(x.parts(), r, c)?, &whole)?.lane(0));
            let columns = (0..size).map(|c| Datum::lanewise(size, |r| entry(c, r)));
            columns.collect::<Option<_>>().map(Datum::Parts)
        }
        _ => None,
    }
}

fn determinant(columns: &[Datum]) -> Option<Datum> {
    match columns {
        [only] => Some(only.clone()),
        _ => sum((0..columns.len())
            .map(|c| binary(Mul, &columns[c].part(0)?, &cofactor(columns, c, 0)?))),
    }
}

fn cofactor(columns: &[Datum], column: usize, row: usize) -> Option<Datum> {
    let others = |skipped| (0..columns.len()).filter(move |&index| index != skipped);
    let kept: Vec<_> =
        others(column).map(|c| Datum::of(others(row).map(|r| columns[c].lane(r)))).collect();
    let minor = determinant(&kept)?;
    let sign = if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 };
    binary(Mul, &minor, &Literal::rounded(minor.lane(0).scalar(), sign).into())
}
