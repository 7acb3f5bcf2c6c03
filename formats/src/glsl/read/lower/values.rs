//! Values, and computing with them.
//!
//! glslang folds a constant expression of floats in double precision, and rounds once at the end. A
//! shader that hashes its coordinates shows the last bit, so we do the same: a constant keeps its
//! unrounded value beside the rounded one.

use shaderpass_runtime::prelude::{Literal, Op, Position, Scalar, Type, Value};
use smallvec::SmallVec;

use super::Lowerer;
use crate::glsl::read::fault::{Fault, Result};
use crate::glsl::read::number::Number;
use crate::glsl::read::resolve::conversions::converts;
use crate::glsl::read::resolve::types::Precision;
use crate::vulkan::Marks;

#[derive(Clone, Copy)]
pub struct Typed {
    pub value: Value,
    pub ty: Type,
    /// For a constant of `float`s that had to be rounded: the same as `double`s.
    pub unrounded: Option<Value>,
    pub precision: Precision,
    /// Whether it is made of specialization constants and constants alone.
    pub is_specialized: bool,
}

pub type Values = SmallVec<[Value; 4]>;

impl Typed {
    pub fn with_precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// How many lanes a scalar or a vector has. Anything else has none.
    pub fn lanes(&self) -> u32 {
        self.ty.as_lanes().map_or(0, |(_, lanes)| lanes)
    }
}

pub fn has_precision(ty: Type) -> bool {
    ty.scalar().is_none_or(|scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32))
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn typed(&self, value: Value, precision: Precision) -> Typed {
        Typed { value, ty: self.emit.ty(value), unrounded: None, precision, is_specialized: false }
    }

    /// The result of an instruction that was just built, marked with its precision.
    pub(super) fn result(&mut self, value: Value, mut precision: Precision) -> Typed {
        if !has_precision(self.emit.ty(value)) {
            precision = Precision::Any;
        }
        if precision == Precision::Relaxed && !self.module().is_constant(value) {
            self.emit.mark(value, Marks { precise: false, relaxed: true });
        }
        self.typed(value, precision)
    }

    pub(super) fn literal(&mut self, literal: impl Into<Literal>) -> Typed {
        let value = self.emit.module.constant(literal);
        self.typed(value, Precision::Any)
    }

    /// A whole number in each lane of a type.
    pub(super) fn whole(&mut self, ty: Type, number: i64) -> Typed {
        let value = self.emit.number(ty, number);
        self.typed(value, Precision::Any)
    }

    pub(super) fn number(&mut self, number: Number) -> Typed {
        let (scalar, exact) = match number {
            Number::Integer(literal) => return self.literal(literal),
            Number::Float(scalar, exact) => (scalar, exact),
        };
        let rounded = Literal::float(scalar, exact).or(Literal::float(scalar, f64::INFINITY));
        let mut typed = self.literal(rounded.unwrap_or(Literal::zero(scalar)));
        if scalar == Scalar::F32 && f64::from(exact as f32) != exact {
            let wide = Literal::from_bits(Scalar::F64, exact.to_bits());
            typed.unrounded = Some(self.emit.module.constant(wide));
        }
        typed
    }

    #[inline]
    pub(super) fn is_constant(&self, x: &Typed) -> bool {
        self.module().is_constant(x.value)
    }

    /// Whether it is known before the shader runs.
    pub(super) fn is_static(&self, x: &Typed) -> bool {
        x.is_specialized || self.is_constant(x)
    }

    /// An instruction or, if it can be folded, its result.
    #[inline]
    pub(super) fn op(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        match self.emit.module.fold(op, operands, ty) {
            Some(constant) => constant,
            None => self.emit.value(op, operands, ty),
        }
    }

    /// [`op`](Self::op), with the type that follows from the operands.
    pub(super) fn inferred(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.emit.module.infer(op, operands).ok().flatten();
        self.op(op, operands, ty.unwrap_or(Type::INVALID))
    }

    /// A pure operation that may round. `build` may get `double`s in place of `float`s.
    #[inline]
    pub(super) fn compute(
        &mut self,
        operands: &[Typed],
        build: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Typed {
        let has_floats = operands.iter().any(|x| x.ty.scalar() == Some(Scalar::F32));
        self.pure(operands, has_floats, &build)
    }

    /// A pure operation that only moves numbers about.
    #[inline]
    pub(super) fn rearrange(
        &mut self,
        operands: &[Typed],
        build: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Typed {
        self.pure(operands, operands.iter().any(|x| x.unrounded.is_some()), &build)
    }

    /// A pure operation on the very bits of its operands, or on aggregates.
    pub(super) fn exactly(
        &mut self,
        operands: &[Typed],
        build: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Typed {
        self.pure(operands, false, &build)
    }

    fn pure(
        &mut self,
        operands: &[Typed],
        widens: bool,
        build: &dyn Fn(&mut Self, &[Value]) -> Value,
    ) -> Typed {
        let precision = operands.iter().map(|x| x.precision).max().unwrap_or_default();
        if widens && operands.iter().all(|x| self.is_constant(x)) {
            let wide: Values = operands.iter().map(|x| self.widened(x)).collect();
            let value = build(self, &wide);
            if self.module().is_constant(value) {
                return self.rounded(value, precision);
            }
            self.emit.module.remove_if_unused(value);
        }
        let values: Values = operands.iter().map(|x| x.value).collect();
        let value = build(self, &values);
        let is_specialized =
            operands.iter().all(|x| self.is_static(x)) && !self.module().is_constant(value);
        if is_specialized {
            return Typed { is_specialized, ..self.typed(value, precision) };
        }
        self.result(value, precision)
    }

    fn widened(&mut self, constant: &Typed) -> Value {
        match constant.unrounded {
            Some(unrounded) => unrounded,
            None if constant.ty.scalar() == Some(Scalar::F32) => {
                self.op(Op::Convert, &[constant.value], constant.ty.with_scalar(Scalar::F64))
            }
            None => constant.value,
        }
    }

    fn rounded(&mut self, constant: Value, precision: Precision) -> Typed {
        let ty = self.emit.ty(constant);
        if ty.scalar() != Some(Scalar::F64) {
            return self.result(constant, precision);
        }
        let value = self.op(Op::Convert, &[constant], ty.with_scalar(Scalar::F32));
        Typed { unrounded: Some(constant), ..self.typed(value, precision) }
    }

    /// The same numbers as another scalar type.
    #[inline]
    pub(super) fn convert(&mut self, x: Typed, to: Scalar) -> Typed {
        if x.ty.scalar() == Some(to) { x } else { self.change_scalar(x, to) }
    }

    fn change_scalar(&mut self, x: Typed, to: Scalar) -> Typed {
        let ty = x.ty.with_scalar(to);
        if !self.is_constant(&x) {
            return self.exactly(&[x], |this, x| this.emit.value(Op::Convert, x, ty));
        }
        let mut value = x.unrounded.unwrap_or(x.value);
        let is_small = self.module().as_index(value).is_some_and(|number| number < 1 << 24);
        if to == Scalar::F32 && !is_small {
            let wide = self.op(Op::Convert, &[value], ty.with_scalar(Scalar::F64));
            return self.rounded(wide, x.precision);
        }
        // A negative constant wraps, where the IR would clamp it.
        if to == Scalar::U32 && x.ty.scalar().is_some_and(Scalar::is_float) {
            value = self.op(Op::Convert, &[value], ty.with_scalar(Scalar::I64));
        }
        let value = self.op(Op::Convert, &[value], ty);
        self.result(value, x.precision)
    }

    /// Converts implicitly, at the current place.
    #[inline]
    pub(super) fn coerce(&mut self, x: Typed, to: Type) -> Result<Typed> {
        match to.scalar() {
            _ if x.ty == to => Ok(x),
            Some(scalar) if converts(x.ty, to) => Ok(self.change_scalar(x, scalar)),
            _ => Err(self.mismatch(x.ty, to)),
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, found: Type, wanted: Type) -> Fault {
        let message = format!("expected {}, but found {}", self.a(wanted), self.a(found));
        let fault = Fault::new(self.here(), message);
        if wanted.scalar().is_some_and(|scalar| found.with_scalar(scalar) == wanted) {
            return fault.note(format!("`{}(...)` converts it", self.spell(wanted)));
        }
        fault
    }

    /// A composite of these parts. One scalar fills a vector.
    pub(super) fn compose(&mut self, ty: Type, parts: &[Typed]) -> Typed {
        if ty.scalar().is_none() {
            return self.exactly(parts, |this, parts| this.emit.construct(ty, parts));
        }
        self.rearrange(parts, |this, parts| {
            let scalar = this.emit.ty(parts[0]).scalar().unwrap_or(Scalar::Bool);
            let ty = ty.with_scalar(scalar);
            if this.module().is_constant(parts[0])
                && let Some(constant) = this.emit.module.composite(ty, parts)
            {
                return constant;
            }
            this.op(Op::Construct, parts, ty)
        })
    }

    /// A scalar in each of these lanes. A vector stays as it is.
    #[inline]
    pub(super) fn fill(&mut self, x: Typed, lanes: u32) -> Typed {
        match x.ty.as_lanes() {
            Some((scalar, 1)) if lanes > 1 => self.compose(Type::vector(scalar, lanes), &[x]),
            _ => x,
        }
    }

    /// A lane, a column, an element or a member that is there.
    pub(super) fn part(&mut self, whole: Typed, index: u32) -> Typed {
        if whole.ty.is_scalar() {
            return whole;
        }
        // `gl_WorkGroupSize.x` is the very constant that sizes the workgroup.
        if whole.is_specialized
            && let Some(def) = self.module().def(whole.value)
            && self.module().op(def) == Op::Construct
            && Some(self.module().operands(def).len() as u32)
                == self.module().element_count(whole.ty)
        {
            let part = self.typed(self.module().operands(def)[index as usize], whole.precision);
            return Typed { is_specialized: !self.is_constant(&part), ..part };
        }
        self.rearrange(&[whole], |this, whole| {
            let ty = this.module().element_type(this.emit.ty(whole[0]), index);
            let index = this.emit.u32(index);
            this.op(Op::Access, &[whole[0], index], ty.unwrap_or(Type::INVALID))
        })
    }

    /// Moves what computes a value that is known before the shader runs into the root block.
    pub(super) fn hoist(&mut self, value: Value) {
        let module = &mut self.emit.module;
        let root = module.root();
        let mut pending = vec![(value, false)];
        while let Some((value, has_operands)) = pending.pop() {
            let Some(inst) = module.def(value).filter(|&inst| module.block_of(inst) != root) else {
                continue;
            };
            if has_operands {
                module.move_to(inst, Position::End(root));
            } else {
                pending.push((value, true));
                pending.extend(module.operands(inst).iter().map(|&operand| (operand, false)));
            }
        }
    }
}
