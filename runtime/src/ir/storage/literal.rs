//! Scalar constants.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::ir::Scalar;

/// A scalar constant. Two are equal if they have the same type and the same bits.
///
/// It displays with a suffix for its type: `1u`, `-2i`, `0.5f`, `0.5h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    scalar: Scalar,
    /// An integer extended to 64 bits, or a float widened to `f64`.
    bits: u64,
}

impl Hash for Literal {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.scalar.hash(state);
        // Round floats differ only in their high bits, which a multiplying hash does not spread.
        state.write_u64(self.bits ^ self.bits >> 32);
    }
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
        let (value, sign) = (f64::from_bits(self.bits), self.bits >> 63);
        match self.scalar {
            Scalar::F16 if value.is_nan() => sign << 15 | self.bits >> 42 & 0x7fff,
            Scalar::F32 if value.is_nan() => sign << 31 | self.bits >> 29 & 0x7fff_ffff,
            Scalar::F16 => half::f16::from_f64(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            _ => self.bits & (u64::MAX >> (64 - 8 * self.scalar.size())),
        }
    }

    /// The constant that memory holds as these bits. A NaN keeps them, since shaders hide masks in
    /// floats.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        let (value, sign, digits) = match scalar {
            Scalar::Bool => return (bits != 0).into(),
            Scalar::F16 => (half::f16::from_bits(bits as u16).to_f64(), bits >> 15, 10),
            Scalar::F32 => (f32::from_bits(bits as u32).into(), bits >> 31, 23),
            Scalar::F64 => return Self { scalar, bits },
            _ => return Self::wrapping(scalar, bits.into()),
        };
        let nan = sign << 63 | f64::INFINITY.to_bits() | bits << (64 - digits) >> 12;
        Self { scalar, bits: if value.is_nan() { nan } else { value.to_bits() } }
    }

    /// [`from_bits`](Self::from_bits), with the lowest byte first.
    pub(crate) fn from_bytes(scalar: Scalar, bytes: &[u8]) -> Self {
        Self::from_bits(scalar, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// The field `bits`, for a datum to keep.
    pub(crate) const fn raw(self) -> u64 {
        self.bits
    }

    pub(crate) const fn from_raw(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits }
    }

    /// A finite number as a type, if that can hold it. For a `bool`, 0 is false.
    pub fn from_number(scalar: Scalar, number: f64) -> Option<Self> {
        match scalar {
            _ if !number.is_finite() => None,
            Scalar::Bool => Some((number != 0.0).into()),
            _ if scalar.is_float() => Self::float(scalar, number),
            _ => Self::int(scalar, number as i128).filter(|_| number.fract() == 0.0),
        }
    }

    /// The nearest `f64`. A `bool` is 0 or 1.
    pub fn as_number(self) -> f64 {
        self.as_float().unwrap_or_else(|| self.as_int().unwrap_or(self.bits.into()) as f64)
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
