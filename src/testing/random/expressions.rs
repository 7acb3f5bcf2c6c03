//! Random values of a given type.

use super::Generator;
use crate::ir::BinaryOp::*;
use crate::ir::BuiltinFn::*;
use crate::ir::{BinaryOp, BuiltinFn, Function, Scalar, Type, TypeKind, Value};

impl Generator<'_> {
    pub(super) fn constant(&self, ty: Type) -> Value {
        let b = &self.b;
        match ty.as_lanes() {
            Some((Scalar::Bool, 1)) => b.operand(self.below(2) == 1),
            Some((Scalar::F32, 1)) => b.operand(self.pick(&[0.0, 1.0, -1.5, 0.25, 2.0, 0.7])),
            Some((_, 1)) => b.literal(ty, self.pick(&[0, 1, 2, 3, 7, 33])),
            _ => b.operand(b.composite(ty, &self.parts(ty, |part| self.constant(part)))),
        }
    }

    fn parts(&self, ty: Type, part: impl FnMut(Type) -> Value) -> Vec<Value> {
        let indices = 0..self.b.element_count(ty).unwrap_or(0);
        indices.filter_map(|index| self.b.element_type(ty, index)).map(part).collect()
    }

    /// Steps from a value or a pointer towards a part of some type, which may not be there.
    pub(super) fn descend(&self, base: Value, wanted: Option<Type>, depth: u32) -> Option<Value> {
        let b = &self.b;
        let (mut ty, mut steps) = (b.target(base).map_or(b.ty(base), |to| to.pointee), Vec::new());
        let is_there = |ty| {
            wanted.map_or_else(
                || b.element_type(ty, 0).is_none() || self.below(2) == 0,
                |it| it == ty,
            )
        };
        while !is_there(ty) {
            let count = b.element_count(ty).unwrap_or(2);
            let index = self.below(count as usize) as u32;
            let is_dynamic = depth > 0 && b.type_kind(ty) != TypeKind::Struct && self.below(3) == 0;
            steps.push((index, is_dynamic.then_some(count)));
            ty = b.element_type(ty, index)?;
        }
        let index = |(known, bound): (u32, Option<u32>)| {
            bound.map_or_else(
                || b.operand(known),
                |count| b.rem(self.value(Type::U32, depth - 1), count),
            )
        };
        Some(b.access(base, steps.into_iter().map(index)))
    }

    /// Something in scope, or part of it.
    fn existing(&self, ty: Type, depth: u32) -> Option<Value> {
        let found = (0..12).find_map(|_| {
            let base = self.pick(&self.scope.borrow());
            self.descend(base, Some(ty), depth)
        })?;
        Some(if self.b.target(found).is_some() { self.b.load(found) } else { found })
    }

    pub(super) fn call(&self, callee: Function, depth: u32) -> Option<Value> {
        let b = &self.b;
        let argument = |param| match b.target(param) {
            Some(to) => self.offer(b.var("passed", self.value(to.pointee, depth))),
            None => self.value(b.ty(param), depth),
        };
        b.call(callee, b.params(callee).into_iter().map(argument))
    }

    pub(super) fn value(&self, ty: Type, depth: u32) -> Value {
        let (b, leaf) = (&self.b, || self.existing(ty, depth));
        let made = match (depth.checked_sub(1), self.below(8)) {
            (_, 0) => None,
            (None, _) | (_, 1) => leaf(),
            (Some(depth), 2) => {
                let callee = self
                    .helpers
                    .borrow()
                    .iter()
                    .copied()
                    .rfind(|&it| b.result_type(it) == Some(ty));
                callee.map_or_else(leaf, |callee| self.call(callee, depth))
            }
            (Some(depth), 3) if !ty.is_scalar() => {
                Some(b.construct(ty, self.parts(ty, |it| self.value(it, depth))))
            }
            (Some(depth), _) if b.is_aggregate(ty) => {
                Some(b.construct(ty, self.parts(ty, |it| self.value(it, depth))))
            }
            (Some(depth), _) => Some(self.operation(ty, depth)),
        };
        made.unwrap_or_else(|| self.constant(ty))
    }

    fn operation(&self, ty: Type, depth: u32) -> Value {
        let (b, of) = (&self.b, |ty| self.value(ty, depth));
        let binary = |operators: &[BinaryOp], ty| b.binary(self.pick(operators), of(ty), of(ty));
        let builtin = |functions: &[BuiltinFn], count| {
            b.operand(b.builtin(self.pick(functions), (0..count).map(|_| of(ty))))
        };
        match (ty.as_lanes(), self.below(9)) {
            (None, 0..4) => b.transpose(of(ty)),
            (None, _) => binary(&[Add, Sub, Mul], ty),
            (Some(_), 0) => b.select(of(ty), of(ty), of(Type::BOOL)),
            (Some((Scalar::Bool, _)), 1) => b.not(of(ty)),
            (Some((Scalar::Bool, _)), 2) => binary(&[BitAnd, BitOr], ty),
            (Some((Scalar::Bool, _)), _) => {
                binary(&[Eq, Ne, Lt, Le, Gt, Ge], self.pick(&[Type::F32, Type::U32, Type::I32]))
            }
            (Some((scalar, _)), 1) => b.convert(
                of(ty.with_scalar(self.pick(&[Scalar::F32, Scalar::I32, Scalar::U32]))),
                scalar,
            ),
            (Some((Scalar::F32, 1)), 2) => b.dot(of(Type::VEC4F), of(Type::VEC4F)),
            (Some((Scalar::F32, 2)), 2) => b.mul(of(super::MAT2), of(ty)),
            (Some((scalar, lanes @ 2..)), 3) => {
                let letters: String =
                    (0..lanes).map(|_| self.pick(&['x', 'y', 'z', 'w'])).collect();
                b.swizzle(of(Type::vector(scalar, 4)), &letters)
            }
            (Some((Scalar::F32, _)), 4) => {
                builtin(&[Abs, Sign, Saturate, Floor, Fract, Round, Sin, Tanh], 1)
            }
            (Some((Scalar::F32, _)), 5) => builtin(&[Clamp, Fma, Mix, Smoothstep], 3),
            (Some((Scalar::F32, _)), _) => binary(&[Add, Sub, Mul, Add, Sub, Mul, Div, Rem], ty),
            (_, 2) => b.binary(self.pick(&[Shl, Shr]), of(ty), of(Type::U32)),
            (_, 3) => b.extract_bits(of(ty), of(Type::U32), of(Type::U32)),
            (_, 4) => {
                builtin(&[Abs, CountOneBits, CountLeadingZeros, FirstTrailingBit, ReverseBits], 1)
            }
            (_, 5) => builtin(&[Min, Max], 2),
            _ => binary(&[Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor], ty),
        }
    }
}
