//! What pure instructions compute, with WGSL's arithmetic. Constant folding and the interpreter
//! both come here.
//!
//! Floats are computed as `f64` and rounded to their type after each step.

mod builtins;
mod datum;
mod fold;
mod geometry;
mod operators;

pub use datum::Datum;
pub(crate) use datum::Place;
pub use operators::{binary, convert, unary};

use crate::ir::{Op, Type};

/// The result of a valid instruction that needs only its operands' values, other than an `access`.
pub fn compute(op: Op, args: &[Datum], ty: Type) -> Option<Datum> {
    let first = args.first()?;
    match op {
        Op::Let => Some(first.clone()),
        Op::Unary(operator) => first.map(|x| operators::unary(operator, x)),
        Op::Binary(operator) => binary(operator, first, args.get(1)?),
        Op::Builtin(function) => builtins::call(function, args),
        Op::Convert => first.map(|x| Some(convert(x, ty.scalar()?))),
        Op::Bitcast => Some(operators::bitcast(first, ty.scalar()?)),
        Op::Swizzle(lanes) => {
            Some(Datum::of(lanes.as_slice().iter().map(|&lane| first.lane(lane.into()))))
        }
        Op::Construct => Some(match ty.as_lanes() {
            Some((_, count)) => {
                Datum::of(args.iter().flat_map(Datum::lanes).cycle().take(count as usize))
            }
            None => Datum::Parts(args.into()),
        }),
        _ => None,
    }
}
