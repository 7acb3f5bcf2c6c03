//! What builder methods take: values, and Rust literals that adapt to their surroundings.

use smallvec::SmallVec;

use crate::ir::{BuiltinFn, Literal, Module, Scalar, Type, Value};

/// A [`Value`], or a Rust number or `bool`, or an array of two to four of those.
///
/// A literal takes the type that its place calls for, so `b.mul(x, 2)` works whether `x` is an
/// `f16`, a `u32` or a `vec3f`. Where nothing decides, it is an `i32`, a `u32` or an `f32`, as its
/// Rust type suggests. One that does not fit keeps that type, and the validator reports it.
#[derive(Clone, Debug)]
pub struct Operand(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Value(Value),
    /// One number for all lanes, or one for each. None stands for a result that does not exist.
    Numbers(SmallVec<[Number; 1]>),
}

#[derive(Clone, Copy, Debug)]
enum Number {
    Int(i128, Scalar),
    Float(f64),
    Exact(Literal),
}

impl Number {
    fn convert(self, scalar: Scalar) -> Option<Literal> {
        match self {
            Self::Int(value, _) => Literal::int(scalar, value),
            Self::Float(value) if scalar.is_integer() && value.fract() == 0.0 => {
                Literal::int(scalar, value as i128)
            }
            Self::Float(value) => Literal::float(scalar, value),
            Self::Exact(literal) => (literal.scalar() == scalar).then_some(literal),
        }
    }

    fn own_scalar(self) -> Scalar {
        match self {
            Self::Int(_, scalar) => scalar,
            Self::Float(_) => Scalar::F32,
            Self::Exact(literal) => literal.scalar(),
        }
    }
}

impl Operand {
    /// The value, unless this is a literal.
    #[inline]
    pub(in crate::ir) fn as_value(&self) -> Option<Value> {
        match self.0 {
            Kind::Value(value) => Some(value),
            Kind::Numbers(_) => None,
        }
    }

    /// The type, unless this is a literal.
    #[inline]
    pub(in crate::ir) fn known_type(&self, module: &Module) -> Option<Type> {
        self.as_value().map(|value| module.ty(value))
    }

    /// The type that it has where nothing decides.
    pub(in crate::ir) fn own_type(&self, module: &Module) -> Type {
        match &self.0 {
            Kind::Value(value) => module.ty(*value),
            Kind::Numbers(numbers) => numbers.first().map_or(Type::INVALID, |first| {
                Type::vector(first.own_scalar(), numbers.len() as u32)
            }),
        }
    }

    /// The value. A literal takes the scalar of `hint`, and a single number its lanes too.
    pub(super) fn resolve(&self, module: &mut Module, hint: Option<Type>) -> Value {
        let numbers = match &self.0 {
            Kind::Value(value) => return *value,
            Kind::Numbers(numbers) => numbers,
        };
        let own = self.own_type(module);
        let adapted = hint.and_then(|hint| match hint.scalar()? {
            _ if hint.is_vector() && own.is_scalar() => Some(hint),
            scalar => Some(own.with_scalar(scalar)),
        });
        let mut build = |ty: Type| {
            let scalar = ty.scalar()?;
            if ty.is_scalar() {
                return Some(module.constant(numbers.first()?.convert(scalar)?));
            }
            let lanes = numbers.iter().map(|number| Some(module.constant(number.convert(scalar)?)));
            let lanes = lanes.collect::<Option<SmallVec<[Value; 4]>>>()?;
            module.composite(ty, &lanes)
        };
        let value = adapted.and_then(&mut build).or_else(|| build(own));
        value.unwrap_or_else(|| module.zero(Type::INVALID))
    }
}

impl Module {
    /// The type that a literal takes in each position of a call.
    pub(crate) fn literal_types(
        &self,
        function: BuiltinFn,
        args: &[Operand],
    ) -> SmallVec<[Option<Type>; 8]> {
        function.signature().hints(self, args)
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self(Kind::Value(value))
    }
}

impl From<&Value> for Operand {
    fn from(value: &Value) -> Self {
        Self(Kind::Value(*value))
    }
}

/// The result of a call. Using that of a function without one is ill-typed.
impl From<Option<Value>> for Operand {
    fn from(value: Option<Value>) -> Self {
        Self(value.map_or(Kind::Numbers(SmallVec::new()), Kind::Value))
    }
}

macro_rules! literals {
    ($($rust:ty => |$value:ident| $number:expr;)*) => {$(
        impl From<$rust> for Operand {
            #[inline]
            fn from($value: $rust) -> Self {
                Self(Kind::Numbers(SmallVec::from_buf([$number])))
            }
        }

        impl<const N: usize> From<[$rust; N]> for Operand {
            fn from(lanes: [$rust; N]) -> Self {
                Self(Kind::Numbers(lanes.into_iter().map(|$value| $number).collect()))
            }
        }
    )*};
}

literals! {
    bool => |value| Number::Exact(value.into());
    Literal => |value| Number::Exact(value);
    i32 => |value| Number::Int(value.into(), Scalar::I32);
    i64 => |value| Number::Int(value.into(), Scalar::I64);
    u32 => |value| Number::Int(value.into(), Scalar::U32);
    u64 => |value| Number::Int(value.into(), Scalar::U64);
    usize => |value| Number::Int(value as i128, Scalar::U32);
    f32 => |value| Number::Float(value.into());
    f64 => |value| Number::Float(value);
}
