//! Scalar constants.

use std::fmt;

use super::Scalar;

/// A scalar constant. Two are equal if they have the same type and the same bits.
///
/// It displays with a suffix for its type: `1u`, `-2i`, `0.5f`, `0.5h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    scalar: Scalar,
    /// An integer extended to 64 bits, or a float widened to `f64`.
    bits: u64,
}

impl Literal {
    /// Zero, or `false`.
    pub const fn zero(scalar: Scalar) -> Self {
        Self { scalar, bits: 0 }
    }

    /// A whole number as an integer or float type, if it is in that type's range.
    pub fn int(scalar: Scalar, value: i128) -> Option<Self> {
        let width = 8 * scalar.size();
        let range = match scalar {
            _ if scalar.is_signed() => -(1 << (width - 1))..1 << (width - 1),
            _ if scalar.is_unsigned() => 0..1 << width,
            _ => return Self::float(scalar, value as f64),
        };
        range.contains(&value).then_some(Self { scalar, bits: value as u64 })
    }

    /// A number rounded to a float type, unless the rounding overflows.
    pub fn float(scalar: Scalar, value: f64) -> Option<Self> {
        let rounded = match scalar {
            Scalar::F16 => half::f16::from_f64(value).to_f64(),
            Scalar::F32 => f64::from(value as f32),
            Scalar::F64 => value,
            _ => return None,
        };
        // Shading languages promise nothing about the payload of a NaN, so one stands for all.
        let bits = if rounded.is_nan() { f64::NAN } else { rounded }.to_bits();
        (rounded.is_finite() == value.is_finite()).then_some(Self { scalar, bits })
    }

    /// The low bits of a number, as an integer type.
    pub(crate) fn wrapping(scalar: Scalar, value: i128) -> Self {
        let unused = 128 - 8 * scalar.size();
        let high = value << unused;
        let bits = if scalar.is_signed() {
            (high >> unused) as u64
        } else {
            (high as u128 >> unused) as u64
        };
        Self { scalar, bits }
    }

    /// A number rounded to a float type, perhaps to infinity.
    pub(crate) fn rounded(scalar: Scalar, value: f64) -> Self {
        Self::float(scalar, value)
            .unwrap_or(Self { scalar, bits: f64::INFINITY.copysign(value).to_bits() })
    }

    /// The bits as memory holds them, in the low end.
    pub fn to_bits(self) -> u64 {
        match self.scalar {
            Scalar::F16 => half::f16::from_f64(f64::from_bits(self.bits)).to_bits().into(),
            Scalar::F32 => (f64::from_bits(self.bits) as f32).to_bits().into(),
            _ => self.bits & (u64::MAX >> (64 - 8 * self.scalar.size())),
        }
    }

    /// The constant that memory holds as these bits.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        match scalar {
            Scalar::Bool => (bits != 0).into(),
            Scalar::F16 => Self::rounded(scalar, half::f16::from_bits(bits as u16).to_f64()),
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => Self::rounded(scalar, f64::from_bits(bits)),
            _ => Self::wrapping(scalar, bits.into()),
        }
    }

    /// The type.
    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    /// The value of a `bool`.
    pub fn as_bool(self) -> Option<bool> {
        (self.scalar == Scalar::Bool).then_some(self.bits != 0)
    }

    /// The value of an integer.
    pub fn as_int(self) -> Option<i128> {
        match self.scalar {
            scalar if scalar.is_signed() => Some(i128::from(self.bits as i64)),
            scalar if scalar.is_unsigned() => Some(i128::from(self.bits)),
            _ => None,
        }
    }

    /// The value of a float.
    pub fn as_float(self) -> Option<f64> {
        self.scalar.is_float().then(|| f64::from_bits(self.bits))
    }

    /// Whether all bits are zero. Negative zero is not.
    pub const fn is_zero(self) -> bool {
        self.bits == 0
    }

    pub(crate) const fn suffix(scalar: Scalar) -> &'static str {
        match scalar {
            Scalar::Bool => "",
            Scalar::I16 => "si",
            Scalar::I32 => "i",
            Scalar::I64 => "li",
            Scalar::U16 => "su",
            Scalar::U32 => "u",
            Scalar::U64 => "lu",
            Scalar::F16 => "h",
            Scalar::F32 => "f",
            Scalar::F64 => "lf",
        }
    }
}

macro_rules! from_rust {
    ($($rust:ty => $scalar:ident, |$value:ident| $bits:expr;)*) => {$(
        impl From<$rust> for Literal {
            fn from($value: $rust) -> Self {
                Self { scalar: Scalar::$scalar, bits: $bits }
            }
        }
    )*};
}

from_rust! {
    bool => Bool, |value| value.into();
    i16 => I16, |value| value as u64;
    i32 => I32, |value| value as u64;
    i64 => I64, |value| value as u64;
    u16 => U16, |value| value.into();
    u32 => U32, |value| value.into();
    u64 => U64, |value| value;
    f32 => F32, |value| if value.is_nan() { f64::NAN } else { value.into() }.to_bits();
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = Self::suffix(self.scalar);
        match (self.as_int(), self.as_float()) {
            (Some(value), _) => write!(f, "{value}{suffix}"),
            (_, Some(value)) if value.is_nan() => write!(f, "{}(nan)", self.scalar),
            (_, Some(value)) if value.is_infinite() => write!(f, "{}({value})", self.scalar),
            (_, Some(value)) if self.scalar == Scalar::F64 => write!(f, "{value:?}{suffix}"),
            (_, Some(value)) => write!(f, "{:?}{suffix}", value as f32),
            _ => write!(f, "{}", self.bits != 0),
        }
    }
}
