//! Scalars, and the vector and matrix types made of them, which need no module.

use std::borrow::Cow;

use crate::ir::Type;
use crate::ir::keyword::keywords;

keywords! {
    /// The type of one number or truth value.
    Scalar {
        Bool = "bool",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        U16 = "u16",
        U32 = "u32",
        U64 = "u64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
    }
}

impl Scalar {
    /// The size in bytes. A `bool` counts as four, as in WGSL.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Whether this is a floating-point type.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer type.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64)
    }

    /// Whether this is an unsigned integer type.
    #[inline]
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether this is an integer type.
    #[inline]
    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The unsigned integer type of the same size.
    #[inline]
    pub const fn unsigned(self) -> Self {
        match self.size() {
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    /// The lowest and highest numbers that both this integer type and a float type hold. WGSL
    /// clamps to them when it converts.
    pub fn convertible_range(self, float: Self) -> [f64; 2] {
        let (digits, largest) = match float {
            Self::F16 => (11, 65504.0),
            Self::F32 => (24, f64::MAX),
            _ => (53, f64::MAX),
        };
        let bits = 8 * self.size() - u32::from(self.is_signed());
        let high = ((1_u128 << bits) - (1 << bits.saturating_sub(digits))) as f64;
        let low = if self.is_signed() { -((1_u128 << bits) as f64) } else { 0.0 };
        [low.max(-largest), high.min(largest)]
    }
}

// Type ids start with: the invalid type; each scalar with 1 to 4 lanes; each float's 9 matrices.
const FIRST_SCALAR: usize = 1;
const FIRST_MATRIX: usize = FIRST_SCALAR + 4 * Scalar::ALL.len();
pub(super) const FIXED_TYPES: usize = FIRST_MATRIX + 3 * 9;

macro_rules! named_types {
    ($($name:ident = $scalar:ident $lanes:literal $text:literal,)*) => {$(
        #[doc = concat!("`", $text, "`.")]
        pub const $name: Type = Type::vector(Scalar::$scalar, $lanes);
    )*};
}

impl Type {
    /// The type of an ill-typed request. The validator refuses it.
    pub const INVALID: Type = Type::at(0);

    named_types! {
        BOOL = Bool 1 "bool", I32 = I32 1 "i32", U32 = U32 1 "u32",
        F16 = F16 1 "f16", F32 = F32 1 "f32",
        VEC2I = I32 2 "vec2i", VEC3I = I32 3 "vec3i", VEC4I = I32 4 "vec4i",
        VEC2U = U32 2 "vec2u", VEC3U = U32 3 "vec3u", VEC4U = U32 4 "vec4u",
        VEC2F = F32 2 "vec2f", VEC3F = F32 3 "vec3f", VEC4F = F32 4 "vec4f",
    }

    /// A vector of 2 to 4 lanes, or the scalar itself for 1. Other counts give [`Type::INVALID`].
    #[inline]
    pub const fn vector(scalar: Scalar, lanes: u32) -> Type {
        match lanes {
            1..=4 => Type::at(FIRST_SCALAR + 4 * scalar as usize + lanes as usize - 1),
            _ => Type::INVALID,
        }
    }

    /// A matrix of floats with 2 to 4 columns and rows. Anything else gives [`Type::INVALID`].
    #[inline]
    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Type {
        match (scalar.is_float(), columns, rows) {
            (true, 2..=4, 2..=4) => {
                let float = scalar as usize - Scalar::F16 as usize;
                Type::at(FIRST_MATRIX + 9 * float + (3 * (columns - 2) + rows - 2) as usize)
            }
            _ => Type::INVALID,
        }
    }

    /// The scalar and the number of lanes of a vector, or of a scalar, which has one lane.
    #[inline]
    pub const fn as_lanes(self) -> Option<(Scalar, u32)> {
        match self.position() {
            index @ FIRST_SCALAR..FIRST_MATRIX => {
                let index = index - FIRST_SCALAR;
                Some((Scalar::ALL[index / 4], index as u32 % 4 + 1))
            }
            _ => None,
        }
    }

    /// The scalar, the columns and the rows of a matrix.
    #[inline]
    pub const fn as_matrix(self) -> Option<(Scalar, u32, u32)> {
        match self.position() {
            index @ FIRST_MATRIX..FIXED_TYPES => {
                let index = index - FIRST_MATRIX;
                let scalar = Scalar::ALL[Scalar::F16 as usize + index / 9];
                Some((scalar, index as u32 % 9 / 3 + 2, index as u32 % 3 + 2))
            }
            _ => None,
        }
    }

    /// What a scalar, vector or matrix type is made of.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        match (self.as_lanes(), self.as_matrix()) {
            (Some((scalar, _)), _) | (_, Some((scalar, ..))) => Some(scalar),
            _ => None,
        }
    }

    /// Whether this is a scalar type.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        matches!(self.as_lanes(), Some((_, 1)))
    }

    #[inline]
    pub(crate) const fn is_integer(self) -> bool {
        matches!(self.as_lanes(), Some((scalar, 1)) if scalar.is_integer())
    }

    /// Whether this is a vector type.
    #[inline]
    pub const fn is_vector(self) -> bool {
        matches!(self.as_lanes(), Some((_, 2..)))
    }

    /// Whether this is a matrix type.
    #[inline]
    pub const fn is_matrix(self) -> bool {
        self.as_matrix().is_some()
    }

    /// The same shape with another scalar: `vec3f` with `Bool` is `vec3<bool>`.
    #[inline]
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        match (self.as_lanes(), self.as_matrix()) {
            (Some((_, lanes)), _) => Type::vector(scalar, lanes),
            (_, Some((_, columns, rows))) => Type::matrix(scalar, columns, rows),
            _ => Type::INVALID,
        }
    }

    /// The short WGSL spelling of a scalar, vector or matrix type.
    pub fn name(self) -> Option<Cow<'static, str>> {
        let scalar = self.scalar()?;
        let shape = match (self.as_lanes(), self.as_matrix()) {
            (Some((_, lanes @ 2..)), _) => format!("vec{lanes}"),
            (_, Some((_, columns, rows))) => format!("mat{columns}x{rows}"),
            _ => return Some(scalar.name().into()),
        };
        Some(Cow::Owned(match scalar {
            Scalar::I32 => shape + "i",
            Scalar::U32 => shape + "u",
            Scalar::F16 => shape + "h",
            Scalar::F32 => shape + "f",
            _ => format!("{shape}<{scalar}>"),
        }))
    }
}

impl From<Scalar> for Type {
    #[inline]
    fn from(scalar: Scalar) -> Self {
        Type::vector(scalar, 1)
    }
}
