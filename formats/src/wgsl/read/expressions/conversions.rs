//! What WGSL does to an operand without being asked: loading it, and giving abstract numbers a type.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::internals::convert;
use shaderpass_runtime::ir::{Constant, Literal, Op, Predeclared, Scalar, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::{Form, Operand};
use crate::wgsl::read::reader::{Read, Reader, with_stack};
use crate::wgsl::read::text::{Span, largest};

/// The scalar type that an operand is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Leaf {
    pub scalar: Scalar,
    pub is_abstract: bool,
}

impl Leaf {
    pub const ABSTRACT_INT: Self = Self { scalar: Scalar::I64, is_abstract: true };
    pub const ABSTRACT_FLOAT: Self = Self { scalar: Scalar::F64, is_abstract: true };

    pub const fn concrete(scalar: Scalar) -> Self {
        Self { scalar, is_abstract: false }
    }

    pub fn converts_to(self, other: Self) -> bool {
        match self {
            Self::ABSTRACT_INT => other.scalar != Scalar::Bool,
            Self::ABSTRACT_FLOAT => other.scalar.is_float(),
            _ => self == other,
        }
    }

    /// The most abstract leaf that both convert to.
    pub fn join(self, other: Self) -> Option<Self> {
        if self.converts_to(other) { Some(other) } else { other.converts_to(self).then_some(self) }
    }
}

impl Reader<'_> {
    #[inline]
    pub fn load(&mut self, operand: Operand) -> Read<Operand> {
        if operand.is_reference() { self.load_reference(operand) } else { Ok(operand) }
    }

    fn load_reference(&mut self, Operand { value, ty, form, span }: Operand) -> Read<Operand> {
        if let Form::Swizzle(lanes) = form {
            let whole = self.module.target(value).map_or(ty, |pointer| pointer.pointee);
            let vector = self.emit_value(Op::Load, &[value], whole, span);
            return Ok(Operand::new(
                self.emit_value(Op::Swizzle(lanes), &[vector], ty, span),
                ty,
                span,
            ));
        }
        if !self.module.is_constructible(ty) {
            return Err(self.not_whole(ty, span, "read").note("`&` gives a pointer to it"));
        }
        Ok(Operand::new(self.emit_value(Op::Load, &[value], ty, span), ty, span))
    }

    /// Memory of this type cannot be read or written as a whole.
    #[cold]
    pub fn not_whole(&self, ty: Type, span: Span, verb: &str) -> Diagnostic {
        let name = self.type_name(ty);
        match self.module.type_kind(ty) {
            TypeKind::Atomic(_) => self
                .error(span, format_args!("`{name}` can only be {verb} by the atomic functions")),
            _ => self.error(span, format_args!("`{name}` cannot be {verb} as a whole")),
        }
    }

    /// The scalar of a scalar, a vector or a matrix, of arrays of those, or of a builtin's struct.
    fn scalar_inside(&self, mut ty: Type) -> Option<Scalar> {
        loop {
            if let Some(scalar) = ty.scalar() {
                return Some(scalar);
            }
            ty = match (self.module.type_kind(ty), self.module.as_predeclared(ty)) {
                (TypeKind::Array { element, .. }, _) => element,
                (_, Some(Predeclared::Modf(part) | Predeclared::Frexp(part))) => part,
                _ => return None,
            };
        }
    }

    #[inline]
    pub fn leaf(&self, operand: Operand) -> Option<Leaf> {
        Some(Leaf { scalar: self.scalar_inside(operand.ty)?, is_abstract: operand.is_abstract() })
    }

    /// The leaf that all of some operands convert to.
    pub fn common_leaf(&self, operands: impl IntoIterator<Item = Operand>) -> Option<Leaf> {
        let mut leaves = operands.into_iter().map(|operand| self.leaf(operand));
        let first = leaves.next()??;
        leaves.try_fold(first, |common, leaf| common.join(leaf?))
    }

    /// The same shape, made of another scalar.
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        if ty.scalar().is_some() {
            return ty.with_scalar(scalar);
        }
        match (self.module.type_kind(ty), self.module.as_predeclared(ty)) {
            (TypeKind::Array { element, length, .. }, _) => {
                let element = with_stack(|| self.with_scalar(element, scalar));
                self.module.array_type(element, length)
            }
            (_, Some(Predeclared::Modf(part))) => {
                self.module.predeclared_type(Predeclared::Modf(part.with_scalar(scalar)))
            }
            (_, Some(Predeclared::Frexp(part))) => {
                self.module.predeclared_type(Predeclared::Frexp(part.with_scalar(scalar)))
            }
            _ => ty,
        }
    }

    /// Whether a loaded operand has a type, or takes it without being asked.
    #[inline]
    pub fn fits(&mut self, operand: Operand, ty: Type) -> bool {
        if operand.ty == ty || !operand.is_abstract() {
            return operand.ty == ty;
        }
        match (self.leaf(operand), self.scalar_inside(ty)) {
            (Some(from), Some(to)) => {
                from.converts_to(Leaf::concrete(to)) && self.with_scalar(operand.ty, to) == ty
            }
            _ => false,
        }
    }

    /// A loaded operand as a value of a type.
    #[inline]
    pub fn value_as(&mut self, operand: Operand, ty: Type) -> Read<Value> {
        if operand.ty == ty { Ok(operand.value) } else { self.converted(operand, ty) }
    }

    fn converted(&mut self, operand: Operand, ty: Type) -> Read<Value> {
        if !self.fits(operand, ty) {
            return Err(self.mismatch(operand, ty));
        }
        self.convert_constant(operand.value, ty, operand.span)
    }

    /// Gives an abstract operand the type that it takes where nothing asks for another.
    #[inline]
    pub fn concretize(&mut self, operand: Operand) -> Read<Operand> {
        if operand.is_abstract() { self.concretize_abstract(operand) } else { Ok(operand) }
    }

    fn concretize_abstract(&mut self, operand: Operand) -> Read<Operand> {
        if self.leaf(operand) == Some(Leaf::ABSTRACT_FLOAT) {
            return self.concretize_to(operand, Scalar::F32);
        }
        self.concretize_to(operand, Scalar::I32).or_else(|error| {
            // wgpu goes on to the next type that can hold it.
            self.browser_refuses(operand.span, error.message());
            self.concretize_to(operand, Scalar::U32)
                .or_else(|_| self.concretize_to(operand, Scalar::F32))
        })
    }

    pub fn concretize_to(&mut self, operand: Operand, scalar: Scalar) -> Read<Operand> {
        let ty = self.with_scalar(operand.ty, scalar);
        Ok(Operand::new(self.convert_constant(operand.value, ty, operand.span)?, ty, operand.span))
    }

    /// The same numbers as another type of the same shape, which must be able to hold them.
    pub fn convert_constant(&mut self, value: Value, ty: Type, span: Span) -> Read<Value> {
        if let Some(known) = self.expression.conversions[value]
            && self.module.ty(known) == ty
        {
            return Ok(known);
        }
        if self.module.ty(value) == ty {
            return Ok(value);
        }
        let is_array = ty.scalar().is_none();
        if is_array && let Some(&known) = self.expression.converted_arrays.get(&(value, ty)) {
            return Ok(known);
        }
        let converted = match self.module.as_constant(value) {
            Some(Constant::Literal(literal)) => self.convert_literal(literal, ty, span)?,
            Some(Constant::Splat(all)) => self.convert_parts(&[all], ty, span)?,
            Some(Constant::Composite(each)) => self.convert_parts(&each, ty, span)?,
            _ => self.module.zero(ty),
        };
        // What is skipped may hold a stand-in for a number that does not fit.
        if !self.expression.is_skipped {
            self.expression.conversions[value] = Some(converted);
            if is_array {
                self.expression.converted_arrays.insert((value, ty), converted);
            }
        }
        Ok(converted)
    }

    fn convert_parts(&mut self, parts: &[Value], ty: Type, span: Span) -> Read<Value> {
        let mut converted = SmallVec::<[Value; 4]>::new();
        for (index, &part) in (0..).zip(parts) {
            let to = self.module.element_type(ty, index).unwrap_or(Type::INVALID);
            converted.push(match to.scalar() {
                Some(_) => self.convert_constant(part, to, span)?,
                None => with_stack(|| self.convert_constant(part, to, span))?,
            });
        }
        Ok(self.module.composite(ty, &converted).unwrap_or_else(|| self.module.zero(ty)))
    }

    fn convert_literal(&mut self, literal: Literal, ty: Type, span: Span) -> Read<Value> {
        let scalar = ty.scalar().unwrap_or(literal.scalar());
        let converted = match literal.as_int() {
            Some(whole) => Literal::int(scalar, whole),
            None => Literal::float(scalar, literal.as_number()),
        };
        let number = || super::arithmetic::plain_number(literal);
        match converted {
            _ if self.expression.is_skipped => {
                Ok(self.module.constant(converted.unwrap_or(Literal::zero(scalar))))
            }
            // wgpu makes it infinite.
            None if scalar == Scalar::F16 && literal.scalar().is_integer() => {
                self.browser_refuses(span, format_args!("{} does not fit in `f16`", number()));
                Ok(self.module.constant(convert(literal, scalar)))
            }
            None => self.fail(span, format_args!("{} does not fit in `{scalar}`", number())),
            Some(converted) => {
                if scalar.is_float() && literal.as_number().abs() > largest(scalar) {
                    let message = format_args!("{} is just past the largest `{scalar}`", number());
                    self.browser_refuses(span, message);
                }
                Ok(self.module.constant(converted))
            }
        }
    }

    /// The type of an operand, as WGSL's specification spells it.
    #[cold]
    pub fn type_of(&self, operand: Operand) -> String {
        let name = self.type_name(operand.ty);
        if !operand.is_abstract() {
            return name;
        }
        name.replace("i64", "AbstractInt").replace("f64", "AbstractFloat")
    }

    /// The types of the arguments of a call, in parentheses.
    #[cold]
    pub fn types_of(&self, operands: &[Operand]) -> String {
        let names: Vec<_> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        format!("({})", names.join(", "))
    }

    #[cold]
    pub fn mismatch(&self, operand: Operand, wanted: Type) -> Diagnostic {
        let (found, name) = (self.type_of(operand), self.type_name(wanted));
        let error =
            self.error(operand.span, format_args!("expected `{name}`, but found `{found}`"));
        let pointee = |ty| self.module.as_pointer(ty).map(|pointer| pointer.pointee);
        if wanted.scalar().is_some_and(|scalar| operand.ty.with_scalar(scalar) == wanted) {
            error.note(format_args!("WGSL converts only when asked: write `{name}(...)`"))
        } else if pointee(wanted) == Some(operand.ty) {
            error.note("`&` gives a pointer to a variable")
        } else if pointee(operand.ty) == Some(wanted) {
            error.note("`*` gives what a pointer points to")
        } else {
            error
        }
    }
}
