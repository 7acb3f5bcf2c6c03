//! Rules as constant data, which is what `rules!` expands to. Nothing here is a promise.

use std::panic::Location;
use std::sync::OnceLock;

pub use shaderpass_macros::expand_rules as expand;

use super::index::Index;
use crate::internals::Pattern;
use crate::ir::{BinaryOp, BuiltinFn, Literal, Module, Scalar, Type};

/// The rules of one use of the macro.
pub struct Table {
    pub(super) rules: &'static [Rule],
    index: OnceLock<Index>,
}

impl Table {
    pub const fn new(rules: &'static [Rule]) -> Self {
        Self { rules, index: OnceLock::new() }
    }

    #[inline]
    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.rules))
    }
}

pub struct Rule {
    pub text: &'static str,
    pub line: &'static Location<'static>,
    /// In the order in which they first appear in the pattern.
    pub names: &'static [Name],
    pub pattern: Term,
    pub result: Term,
    pub has_condition: bool,
}

pub struct Name {
    pub text: &'static str,
    pub constraints: &'static [Constraint],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constraint {
    Const,
    Float,
    Int,
    Uint,
    Sint,
    Bool,
    Scalar,
    Vector,
    Matrix,
    Is(Type),
}

pub enum Term {
    /// A position in [`Rule::names`].
    Name(usize),
    /// With the type that its suffix gives.
    Number(Number, Option<Scalar>),
    Once(&'static Term),
    Splat(&'static Term),
    Apply(Operator, &'static [Term]),
}

#[derive(Clone, Copy)]
pub enum Number {
    Bool(bool),
    Int(i128),
    Float(f64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Negate,
    /// `!`, of a `bool`.
    Not,
    /// `~`, of an integer.
    Complement,
    Binary(BinaryOp),
    /// `&&` and `||`.
    Logical(BinaryOp),
    Builtin(BuiltinFn),
    /// `f32(x)`, of any shape.
    Convert(Scalar),
    /// `vec3f(...)`, which converts or constructs.
    Construct(Type),
    /// `vec3(...)`, of any scalar.
    Vector(u32),
    Bitcast(Type),
    /// One lane or more.
    Swizzle(&'static [u8]),
    Index,
}

/// Gives the closure of an `if` its type.
pub fn holds(module: &Module, condition: impl FnOnce(&Module) -> bool) -> bool {
    condition(module)
}

impl Name {
    pub(super) fn is_constant(&self) -> bool {
        self.constraints.contains(&Constraint::Const)
    }

    pub(super) fn admits(&self, ty: Type) -> bool {
        let is_of = |test: fn(Scalar) -> bool| ty.scalar().is_some_and(test);
        self.constraints.iter().all(|constraint| match *constraint {
            Constraint::Const => true,
            Constraint::Float => is_of(Scalar::is_float),
            Constraint::Int => is_of(Scalar::is_integer),
            Constraint::Uint => is_of(Scalar::is_unsigned),
            Constraint::Sint => is_of(Scalar::is_signed),
            Constraint::Bool => is_of(|scalar| scalar == Scalar::Bool),
            Constraint::Scalar => ty.is_scalar(),
            Constraint::Vector => ty.is_vector(),
            Constraint::Matrix => ty.is_matrix(),
            Constraint::Is(only) => ty == only,
        })
    }
}

impl Number {
    /// The number as a type, if that holds it. A float type rounds only what is written as a float.
    pub(super) fn held_by(self, scalar: Scalar) -> Option<Literal> {
        match self {
            Self::Bool(value) => (scalar == Scalar::Bool).then(|| value.into()),
            _ if scalar == Scalar::Bool => None,
            Self::Int(value) => Literal::int(scalar, value)
                .filter(|it| it.as_float().is_none_or(|float| float as i128 == value)),
            Self::Float(value) => Literal::from_number(scalar, value)
                .filter(|it| (it.as_number() == 0.0) == (value == 0.0)),
        }
    }

    /// Its type where nothing decides.
    pub(super) fn own_scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::I32,
            Self::Float(_) => Scalar::F32,
        }
    }
}

impl Term {
    pub(super) fn parts(&self) -> &'static [Self] {
        match *self {
            Self::Name(_) | Self::Number(..) => &[],
            Self::Once(inner) | Self::Splat(inner) => std::slice::from_ref(inner),
            Self::Apply(_, operands) => operands,
        }
    }

    /// The term and all those inside it.
    pub(super) fn subterms(&'static self) -> Vec<&'static Self> {
        let inner = self.parts().iter().flat_map(Self::subterms);
        std::iter::once(self).chain(inner).collect()
    }

    /// The highest of its names. A term without any is a constant.
    pub(super) fn last_name(&self) -> Option<usize> {
        match self {
            Self::Name(name) => Some(*name),
            _ => self.parts().iter().filter_map(Self::last_name).max(),
        }
    }

    /// Whether it takes its type from its place, as a literal does.
    pub(super) fn is_open(&self) -> bool {
        let (operator, operands) = match *self {
            Self::Name(_) => return false,
            Self::Number(..) | Self::Splat(_) => return true,
            Self::Once(inner) => return inner.is_open(),
            Self::Apply(operator, operands) => (operator, operands),
        };
        match operator {
            Operator::Binary(binary) if binary.is_comparison() => false,
            Operator::Binary(binary) if binary.is_shift() => operands[0].is_open(),
            Operator::Negate
            | Operator::Not
            | Operator::Complement
            | Operator::Binary(_)
            | Operator::Vector(_) => operands.iter().all(Self::is_open),
            Operator::Builtin(function) => {
                let signature = function.signature();
                let mut pairs = signature.params.iter().zip(operands);
                signature.result == Pattern::T
                    && pairs.all(|(param, operand)| param.1 != Pattern::T || operand.is_open())
            }
            Operator::Logical(_)
            | Operator::Convert(_)
            | Operator::Construct(_)
            | Operator::Bitcast(_)
            | Operator::Swizzle(_)
            | Operator::Index => false,
        }
    }
}

impl Operator {
    /// Whether it gives this type. The IR has one instruction for `!` and `~`, and for each cast.
    pub(super) fn gives(self, ty: Type) -> bool {
        match self {
            Self::Not => ty.scalar() == Some(Scalar::Bool),
            Self::Complement => ty.scalar() != Some(Scalar::Bool),
            Self::Logical(_) => ty == Type::BOOL,
            Self::Convert(scalar) => ty.scalar() == Some(scalar),
            Self::Construct(own) | Self::Bitcast(own) => ty == own,
            Self::Vector(lanes) => ty.as_lanes().is_some_and(|(_, count)| count == lanes),
            Self::Negate | Self::Binary(_) | Self::Builtin(_) | Self::Swizzle(_) | Self::Index => {
                true
            }
        }
    }

    /// Whether WGSL lets a scalar stand beside a vector, where the IR has its splat.
    pub(super) fn widens(self) -> bool {
        use BinaryOp::{Add, Div, Rem, Sub};
        matches!(self, Self::Binary(Add | Sub | Div | Rem))
    }
}
