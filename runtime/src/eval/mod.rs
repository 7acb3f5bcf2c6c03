//! What pure instructions compute, with WGSL's arithmetic.
//!
//! Floats are computed as `f64` and rounded to their type after each step.

mod builtins;
mod operators;

use crate::ir::{Constant, Effects, Inst, Literal, Module, Op, Scalar, Type, Value};

/// Larger constants are left alone, since their zeros would have to be spelled out.
const LARGEST_CONSTANT: u32 = 1 << 20;

/// A value of any constructible type.
#[derive(Clone)]
enum Datum {
    Scalar(Literal),
    Parts(Vec<Datum>),
}

impl Datum {
    /// The parts of a composite. A scalar is its own one part.
    fn parts(&self) -> &[Self] {
        match self {
            Self::Scalar(_) => std::slice::from_ref(self),
            Self::Parts(parts) => parts,
        }
    }

    /// Every scalar in it, in order.
    fn lanes(&self) -> Vec<Literal> {
        match self {
            Self::Scalar(literal) => vec![*literal],
            Self::Parts(parts) => parts.iter().flat_map(Self::lanes).collect(),
        }
    }

    /// A vector of these lanes, or the scalar if there is one.
    fn of(lanes: impl IntoIterator<Item = Literal>) -> Self {
        let mut parts: Vec<_> = lanes.into_iter().map(Self::Scalar).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::Parts(parts) }
    }

    /// Applies a function lane by lane. A scalar goes with every lane of the others.
    fn zip(args: &[&Self], function: &impl Fn(&[Literal]) -> Option<Literal>) -> Option<Self> {
        let Some(count) =
            args.iter().find_map(|arg| matches!(arg, Self::Parts(_)).then(|| arg.parts().len()))
        else {
            return function(&args.iter().flat_map(|arg| arg.lanes()).collect::<Vec<_>>())
                .map(Self::Scalar);
        };
        let part = |index: usize| {
            let parts: Vec<_> =
                args.iter().map(|&arg| arg.parts().get(index).unwrap_or(arg)).collect();
            Self::zip(&parts, function)
        };
        (0..count).map(part).collect::<Option<_>>().map(Self::Parts)
    }
}

impl Module {
    /// The constant that a valid instruction gives, if it is pure and its operands are constants.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1\n%x: u32 = div 7u, 0u".parse()?;
    /// let quotient = module.evaluate(module.insts(module.root())[0]);
    /// assert_eq!(quotient, Some(module.constant(7_u32)));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    pub fn evaluate(&mut self, inst: Inst) -> Option<Value> {
        let (op, operands, ty) =
            (self.op(inst), self.operands(inst).to_vec(), self.ty(self.result(inst)?));
        if op.effects() != Effects::Pure
            || !operands.iter().all(|&operand| self.is_constant(operand))
        {
            return None;
        }
        match op {
            Op::Let => return operands.first().copied(),
            Op::Construct if !ty.is_vector() => return self.composite(ty, &operands),
            _ => {}
        }
        let args =
            operands.iter().map(|&operand| self.datum(operand)).collect::<Option<Vec<_>>>()?;
        let (first, rest) = args.split_first()?;
        let result = match op {
            Op::Unary(operator) => Datum::zip(&[first], &|x| operators::unary(operator, x[0]))?,
            Op::Binary(operator) => operators::binary(operator, first, rest.first()?)?,
            Op::Builtin(function) => builtins::call(function, &args)?,
            Op::Convert => Datum::zip(&[first], &|x| Some(operators::convert(x[0], ty.scalar()?)))?,
            Op::Bitcast => operators::bitcast(first, ty.scalar()?),
            Op::Construct => Datum::of(
                args.iter().flat_map(Datum::lanes).cycle().take(ty.as_lanes()?.1 as usize),
            ),
            Op::Swizzle(lanes) => {
                let picks = lanes
                    .as_slice()
                    .iter()
                    .map(|&lane| first.parts().get(usize::from(lane)).cloned());
                Datum::Parts(picks.collect::<Option<_>>()?)
            }
            Op::Access => {
                let mut path = operands[1..].iter().map(|&index| self.as_index(index));
                path.try_fold(first, |whole, index| whole.parts().get(index? as usize))?.clone()
            }
            _ => return None,
        };
        self.intern_datum(ty, &result)
    }

    fn datum(&self, constant: Value) -> Option<Datum> {
        let ty = Some(self.ty(constant)).filter(|&ty| self.size_of(ty) <= LARGEST_CONSTANT)?;
        Some(match self.as_constant(constant)? {
            Constant::Literal(literal) => Datum::Scalar(literal),
            Constant::Zero => self.zero_datum(ty),
            Constant::Splat(all) => {
                Datum::Parts(vec![self.datum(all)?; self.element_count(ty)? as usize])
            }
            Constant::Composite(each) => {
                Datum::Parts(each.into_iter().map(|part| self.datum(part)).collect::<Option<_>>()?)
            }
        })
    }

    fn zero_datum(&self, ty: Type) -> Datum {
        match self.element_count(ty) {
            Some(count) => Datum::Parts(
                (0..count)
                    .filter_map(|index| self.element_type(ty, index))
                    .map(|part| self.zero_datum(part))
                    .collect(),
            ),
            None => Datum::Scalar(Literal::zero(ty.scalar().unwrap_or(Scalar::Bool))),
        }
    }

    fn intern_datum(&mut self, ty: Type, datum: &Datum) -> Option<Value> {
        let parts = match datum {
            Datum::Scalar(literal) => {
                return Some(self.constant(*literal)).filter(|&value| self.ty(value) == ty);
            }
            Datum::Parts(parts) => (0..).zip(parts),
        };
        let parts = parts
            .map(|(index, part)| self.intern_datum(self.element_type(ty, index)?, part))
            .collect::<Option<Vec<_>>>()?;
        self.composite(ty, &parts)
    }
}
