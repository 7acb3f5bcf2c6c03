//! The typing rule of each instruction. The builder infers with it and the validator checks with it.

use std::fmt::Display;

use super::fault::Fault;
use super::signature::infer_call;
use crate::ir::{
    ArrayLength, BinaryOp, Function, Module, Op, Pointer, Predeclared, Scalar, Type, TypeKind,
    UnaryOp, Value,
};

/// The type of a result, which the module may not have interned yet.
#[derive(Clone, Copy)]
pub(crate) enum Inferred {
    Nothing,
    Type(Type),
    Pointer(Pointer),
    /// The three corners that a ray hit.
    Triangle,
    Predeclared(Predeclared),
}

const TRIANGLE: TypeKind =
    TypeKind::Array { element: Type::VEC3F, length: ArrayLength::Fixed(3), stride: 16 };

impl Inferred {
    #[inline]
    pub fn intern(self, module: &mut Module) -> Option<Type> {
        match self {
            Self::Nothing => None,
            Self::Type(ty) => Some(ty),
            Self::Pointer(to) => Some(module.intern_type(TypeKind::Pointer(to))),
            Self::Triangle => Some(module.intern_type(TRIANGLE)),
            Self::Predeclared(which) => Some(module.predeclared_type(which)),
        }
    }

    #[inline(always)]
    pub fn is(self, module: &Module, ty: Option<Type>) -> bool {
        match (self, ty) {
            (Self::Type(inferred), _) => Some(inferred) == ty,
            (Self::Nothing, _) => ty.is_none(),
            (_, None) => false,
            (Self::Pointer(to), Some(ty)) => module.as_pointer(ty) == Some(to),
            (Self::Triangle, Some(ty)) => module.type_kind(ty) == TRIANGLE,
            (Self::Predeclared(which), Some(ty)) => module.as_predeclared(ty) == Some(which),
        }
    }
}

/// An instruction, real or about to be built.
#[derive(Clone, Copy)]
pub(crate) struct Typing<'a> {
    pub module: &'a Module,
    pub operands: &'a [Value],
    /// The result type, for the instructions that cannot infer it.
    pub declared: Option<Type>,
    pub function: Option<Function>,
}

// Each method is inlined, and messages are made outside, so that a `Typing` stays in registers.
impl Typing<'_> {
    #[inline(always)]
    pub fn infer(self, op: Op) -> Result<Inferred, Fault> {
        let module = self.module;
        Ok(Inferred::Type(match op {
            Op::Binary(operator) => {
                let [lhs, rhs] = self.types()?;
                binary_result(operator, lhs, rhs)
                    .ok_or_else(|| Fault::no_operator(module, operator, lhs, rhs))?
            }
            Op::Unary(operator) => self.unary(operator)?,
            // Returning the call's result as it is would keep that of every arm in memory.
            Op::Builtin(function) => match infer_call(module, function, self.operands)? {
                Inferred::Type(ty) => ty,
                other => return Ok(other),
            },
            Op::Access => return self.access(),
            Op::AtByte => self.at_byte()?,
            Op::Load => self.load()?,
            Op::Store => return self.store().map(|()| Inferred::Nothing),
            Op::Swizzle(lanes) => {
                let ([ty], lanes) = (self.types()?, lanes.as_slice());
                let fits = |&(_, count): &(Scalar, u32)| {
                    count > 1 && lanes.iter().all(|&lane| u32::from(lane) < count)
                };
                let (scalar, _) = (ty.as_lanes().filter(fits))
                    .ok_or_else(|| self.expected(0, "a vector with those lanes"))?;
                Type::vector(scalar, lanes.len() as u32)
            }
            Op::Let => self.types().map(|[ty]| ty)?,
            Op::Construct => self.construct()?,
            Op::Convert | Op::Bitcast => self.cast(op)?,
            Op::Var | Op::Override => self.declaration(op)?,
            Op::Call(callee) => {
                self.exactly(module.param_slice(callee).iter().map(|&param| module.ty(param)))?;
                return Ok(module.result_type(callee).map_or(Inferred::Nothing, Inferred::Type));
            }
            Op::DebugPrintf(_) => {
                for operand in 0..self.operands.len() {
                    let is_printable = self.ty(operand).as_lanes().is_some();
                    self.require(operand, is_printable, "a scalar or a vector")?;
                }
                return Ok(Inferred::Nothing);
            }
            Op::If | Op::BreakIf => return self.exactly([Type::BOOL].into_iter()),
            Op::Return => {
                let result = self.function.and_then(|function| module.result_type(function));
                return self.exactly(result.into_iter());
            }
            Op::Switch => {
                let [ty] = self.types()?;
                self.require(0, matches!(ty, Type::I32 | Type::U32), "an `i32` or a `u32`")?;
                return Ok(Inferred::Nothing);
            }
            Op::Discard | Op::Loop | Op::Exit | Op::Break | Op::Continue | Op::Unreachable => {
                return self.exactly([].into_iter());
            }
        }))
    }

    #[inline(always)]
    fn ty(self, operand: usize) -> Type {
        self.module.ty(self.operands[operand])
    }

    #[inline(always)]
    fn count(self, wanted: usize) -> Result<(), Fault> {
        let found = self.operands.len();
        if found == wanted { Ok(()) } else { Err(Fault::miscounted(found, wanted)) }
    }

    #[inline(always)]
    fn types<const N: usize>(self) -> Result<[Type; N], Fault> {
        self.count(N).map(|()| std::array::from_fn(|index| self.ty(index)))
    }

    #[inline(always)]
    fn expected(self, operand: usize, wanted: impl Display) -> Fault {
        Fault::expected(self.module, operand, self.ty(operand), wanted)
    }

    #[inline(always)]
    fn require(self, operand: usize, holds: bool, wanted: &str) -> Result<(), Fault> {
        if holds { Ok(()) } else { Err(self.expected(operand, wanted)) }
    }

    #[inline(always)]
    fn require_type(self, operand: usize, wanted: Type) -> Result<(), Fault> {
        match self.ty(operand) {
            found if found == wanted => Ok(()),
            found => Err(Fault::mistyped(self.module, operand, found, wanted)),
        }
    }

    #[inline(always)]
    fn exactly(self, types: impl ExactSizeIterator<Item = Type>) -> Result<Inferred, Fault> {
        self.count(types.len())?;
        for (index, ty) in types.enumerate() {
            self.require_type(index, ty)?;
        }
        Ok(Inferred::Nothing)
    }

    #[inline(always)]
    fn declared(self) -> Result<Type, Fault> {
        self.declared.ok_or_else(|| Fault::new("it needs a result type"))
    }

    #[inline(always)]
    fn unary(self, operator: UnaryOp) -> Result<Type, Fault> {
        let [ty] = self.types()?;
        let (test, wanted): (fn(Scalar) -> bool, _) = match operator {
            UnaryOp::Neg => {
                (|s| s.is_float() || s.is_signed(), "a signed number or a vector of them")
            }
            UnaryOp::Not => (|s| !s.is_float(), "a `bool`, an integer or a vector of them"),
        };
        self.require(0, ty.as_lanes().is_some_and(|(scalar, _)| test(scalar)), wanted).map(|()| ty)
    }

    #[inline(always)]
    fn pointer(self) -> Result<Pointer, Fault> {
        let pointer =
            self.module.as_pointer(self.ty(0)).ok_or_else(|| self.expected(0, "a pointer"))?;
        let fits = self.module.is_constructible(pointer.pointee);
        self.require(0, fits, "a pointer to a type with a fixed size and no atomics")
            .map(|()| pointer)
    }

    #[inline(always)]
    fn load(self) -> Result<Type, Fault> {
        self.count(1)?;
        let Pointer { space, pointee, access } = self.pointer()?;
        if !access.reads() {
            return Err(Fault::at(0, format!("this `{space}` memory is write-only")));
        }
        Ok(pointee)
    }

    #[inline(always)]
    fn store(self) -> Result<(), Fault> {
        self.count(2)?;
        let Pointer { space, pointee, access } = self.pointer()?;
        if !access.writes() {
            return Err(Fault::at(0, format!("this `{space}` memory is read-only")));
        }
        self.require_type(1, pointee)
    }

    #[inline(always)]
    fn access(self) -> Result<Inferred, Fault> {
        let module = self.module;
        if self.operands.len() < 2 {
            return Err(Fault::new("expected a base and at least one index"));
        }
        let pointer = module.as_pointer(self.ty(0));
        let mut ty = pointer.map_or(self.ty(0), |pointer| pointer.pointee);
        for position in 1..self.operands.len() {
            let index = self.operands[position];
            let known = module.as_index(index);
            let fits = match known {
                Some(known) => known < module.element_count(ty).unwrap_or(u32::MAX),
                None => {
                    module.ty(index).is_integer()
                        && !module.is_constant(index)
                        && module.type_kind(ty) != TypeKind::Struct
                }
            };
            ty = match module.element_type(ty, known.unwrap_or(0)) {
                Some(part) if fits => part,
                _ => return Err(Fault::bad_index(module, position, index, ty)),
            };
        }
        let Some(whole) = pointer else { return Ok(Inferred::Type(ty)) };
        let part = Pointer { pointee: ty, ..whole };
        let known = self.declared.filter(|&declared| module.as_pointer(declared) == Some(part));
        Ok(known.map_or(Inferred::Pointer(part), Inferred::Type))
    }

    #[inline(always)]
    fn at_byte(self) -> Result<Type, Fault> {
        let (module, [buffer, _], ty) = (self.module, self.types()?, self.declared()?);
        let whole = module.as_pointer(buffer);
        let whole = whole.filter(|whole| module.type_kind(whole.pointee) == TypeKind::Bytes);
        let whole = whole.ok_or_else(|| self.expected(0, "a pointer to `bytes`"))?;
        self.require_type(1, Type::U32)?;
        let fits = |part: Pointer| match module.type_kind(part.pointee) {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Atomic(scalar) => {
                scalar != Scalar::Bool && (part.space, part.access) == (whole.space, whole.access)
            }
            _ => false,
        };
        if !module.as_pointer(ty).is_some_and(fits) {
            return Err(Fault::new(
                "it gives a pointer to a number, a vector or an atomic, with the buffer's access",
            ));
        }
        Ok(ty)
    }

    #[inline(always)]
    fn construct(self) -> Result<Type, Fault> {
        let (module, ty) = (self.module, self.declared()?);
        let (Some(count), true) = (module.element_count(ty), module.is_constructible(ty)) else {
            return Err(Fault::new(format!("a `{}` cannot be constructed", module.type_name(ty))));
        };
        let Some((scalar, _)) = ty.as_lanes() else {
            let element = |index| module.element_type(ty, index).unwrap_or(Type::INVALID);
            return self.exactly((0..count).map(element)).map(|_| ty);
        };
        let mut found = 0;
        for index in 0..self.operands.len() {
            match self.ty(index).as_lanes() {
                Some((part, lanes)) if part == scalar => found += lanes,
                _ => {
                    return Err(
                        self.expected(index, format_args!("a `{scalar}` or a vector of them"))
                    );
                }
            }
        }
        if found != count && found != 1 {
            return Err(Fault::new(format!("expected {count} lanes, but found {found}")));
        }
        Ok(ty)
    }

    #[inline(always)]
    fn cast(self, op: Op) -> Result<Type, Fault> {
        let ([from], to) = (self.types()?, self.declared()?);
        let bytes =
            |ty: Type| ty.as_lanes().filter(|(s, _)| *s != Scalar::Bool).map(|(s, n)| s.size() * n);
        let fits = match op {
            Op::Bitcast => bytes(to).is_some() && bytes(from) == bytes(to),
            _ => to.scalar().is_some_and(|scalar| from.with_scalar(scalar) == to),
        };
        if !fits {
            let (from, to) = (self.module.type_name(from), self.module.type_name(to));
            return Err(Fault::at(0, format!("cannot {} a `{from}` to a `{to}`", op.name())));
        }
        Ok(to)
    }

    #[inline(always)]
    fn declaration(self, op: Op) -> Result<Type, Fault> {
        let (module, ty) = (self.module, self.declared()?);
        let held = match (op, module.as_pointer(ty)) {
            (Op::Var, Some(pointer)) => pointer.pointee,
            (Op::Var, None) if module.is_handle(ty) => return self.count(0).map(|()| ty),
            (Op::Var, None) => {
                return Err(Fault::new("a variable's type must be a pointer or a resource"));
            }
            _ if ty.is_scalar() => ty,
            _ => return Err(Fault::new("an override must be a scalar")),
        };
        if !self.operands.is_empty() {
            self.exactly([held].into_iter())?;
        }
        Ok(ty)
    }
}

#[inline]
pub(crate) fn binary_result(operator: BinaryOp, lhs: Type, rhs: Type) -> Option<Type> {
    use BinaryOp::{Add, Div, Mul, Sub};
    let is_of_f32 = matches!(lhs, Type::F32 | Type::VEC2F | Type::VEC3F | Type::VEC4F);
    if lhs == rhs && is_of_f32 && matches!(operator, Add | Sub | Mul | Div) {
        return Some(lhs);
    }
    rarer_binary_result(operator, lhs, rhs)
}

fn rarer_binary_result(operator: BinaryOp, lhs: Type, rhs: Type) -> Option<Type> {
    use BinaryOp::*;
    let scalar = lhs.scalar()?;
    let numeric = scalar != Scalar::Bool;
    if operator.is_shift() {
        let (amount, _) = rhs.as_lanes()?;
        let fits = scalar.is_integer() && amount.is_unsigned() && lhs.with_scalar(amount) == rhs;
        return fits.then_some(lhs);
    }
    if operator == Mul && numeric && rhs.scalar() == Some(scalar) {
        return product(lhs, rhs);
    }
    let fits = lhs == rhs
        && match operator {
            Add | Sub => numeric,
            _ if lhs.is_matrix() => false,
            Eq | Ne => true,
            BitAnd | BitOr => !scalar.is_float(),
            BitXor => scalar.is_integer(),
            _ => numeric,
        };
    fits.then(|| if operator.is_comparison() { lhs.with_scalar(Scalar::Bool) } else { lhs })
}

fn product(lhs: Type, rhs: Type) -> Option<Type> {
    match (lhs.as_matrix(), rhs.as_matrix()) {
        _ if rhs.is_scalar() => Some(lhs),
        _ if lhs.is_scalar() => Some(rhs),
        (None, None) => (lhs == rhs).then_some(lhs),
        (Some((s, columns, rows)), None) => {
            (rhs == Type::vector(s, columns)).then(|| Type::vector(s, rows))
        }
        (None, Some((s, columns, rows))) => {
            (lhs == Type::vector(s, rows)).then(|| Type::vector(s, columns))
        }
        (Some((s, inner, rows)), Some((_, columns, other))) => {
            (inner == other).then(|| Type::matrix(s, columns, rows))
        }
    }
}
