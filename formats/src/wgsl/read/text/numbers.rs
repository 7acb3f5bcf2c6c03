//! What the spelling of a number means.

use shaderpass_runtime::ir::{Literal, Scalar};

pub struct Number {
    /// An abstract number is held as an `i64` or an `f64`.
    pub literal: Literal,
    pub is_abstract: bool,
    /// Whether it lies beyond its type's largest value, and was rounded down to that.
    pub is_past_largest: bool,
}

/// The largest finite value of a float type.
pub fn largest(scalar: Scalar) -> f64 {
    match scalar {
        Scalar::F16 => 65504.0,
        Scalar::F32 => f32::MAX.into(),
        _ => f64::MAX,
    }
}

const INTEGER_SUFFIXES: [(&str, Scalar); 4] =
    [("li", Scalar::I64), ("lu", Scalar::U64), ("i", Scalar::I32), ("u", Scalar::U32)];
const FLOAT_SUFFIXES: [(&str, Scalar); 3] =
    [("lf", Scalar::F64), ("f", Scalar::F32), ("h", Scalar::F16)];

fn split_suffix<'a>(text: &'a str, suffixes: &[(&str, Scalar)]) -> (&'a str, Option<Scalar>) {
    if !text.ends_with(|last: char| last.is_ascii_digit()) {
        for &(suffix, scalar) in suffixes {
            if let Some(digits) = text.strip_suffix(suffix) {
                return (digits, Some(scalar));
            }
        }
    }
    (text, None)
}

enum Fault {
    Malformed,
    LeadingZero,
    TooLarge(Option<Scalar>),
    Inexact(Option<Scalar>),
}

impl Number {
    pub fn parse(text: &str) -> Result<Self, String> {
        let number = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(rest) if rest.contains(['.', 'p', 'P']) => hex_float(rest),
            Some(rest) => integer(rest, 16),
            None if text.contains(['.', 'e', 'E', 'f', 'h']) => decimal_float(text),
            None => integer(text, 10),
        };
        let name = |scalar: Option<Scalar>| scalar.map_or("64 bits".into(), |it| format!("`{it}`"));
        number.map_err(|fault| match fault {
            Fault::Malformed => format!("`{text}` is not a number"),
            Fault::LeadingZero => format!("`{text}` is not a number: leave out the leading zero"),
            Fault::TooLarge(scalar) => format!("`{text}` does not fit in {}", name(scalar)),
            Fault::Inexact(scalar) => format!("`{text}` has no exact value in {}", name(scalar)),
        })
    }
}

fn has_leading_zero(digits: &str) -> bool {
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|it| it.is_ascii_digit())
}

fn integer(text: &str, radix: u32) -> Result<Number, Fault> {
    let (digits, suffix) = split_suffix(text, &INTEGER_SUFFIXES);
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(Fault::Malformed);
    }
    if radix == 10 && has_leading_zero(digits) {
        return Err(Fault::LeadingZero);
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| Fault::TooLarge(suffix))?;
    let literal = Literal::int(suffix.unwrap_or(Scalar::I64), value.into());
    let literal = literal.ok_or(Fault::TooLarge(suffix))?;
    Ok(Number { literal, is_abstract: suffix.is_none(), is_past_largest: false })
}

fn float(value: f64, suffix: Option<Scalar>) -> Result<Number, Fault> {
    let scalar = suffix.unwrap_or(Scalar::F64);
    match Literal::float(scalar, value) {
        Some(literal) if value.is_finite() => Ok(Number {
            literal,
            is_abstract: suffix.is_none(),
            is_past_largest: value > largest(scalar),
        }),
        _ => Err(Fault::TooLarge(suffix)),
    }
}

fn decimal_float(text: &str) -> Result<Number, Fault> {
    let (digits, suffix) = split_suffix(text, &FLOAT_SUFFIXES);
    if has_leading_zero(digits) {
        return Err(Fault::LeadingZero);
    }
    let mut number = float(digits.parse().map_err(|_| Fault::Malformed)?, suffix)?;
    // By way of `f64`, it would be rounded twice.
    if suffix == Some(Scalar::F32)
        && let Ok(direct) = digits.parse::<f32>()
    {
        number.literal = direct.into();
    }
    Ok(number)
}

fn hex_float(text: &str) -> Result<Number, Fault> {
    let (digits, exponent, suffix) = match text.split_once(['p', 'P']) {
        Some((digits, rest)) => {
            let (exponent, suffix) = split_suffix(rest, &FLOAT_SUFFIXES);
            (digits, exponent, suffix)
        }
        None => (text, "0", None),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{whole}{fraction}");
    let magnitude = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let is_made_of =
        |text: &str, radix| !text.is_empty() && text.chars().all(|it| it.is_digit(radix));
    if !is_made_of(&digits, 16) || !is_made_of(magnitude, 10) {
        return Err(Fault::Malformed);
    }
    let kept = digits.trim_end_matches('0');
    if kept.is_empty() {
        return float(0.0, suffix);
    }
    let mantissa = u128::from_str_radix(kept, 16).map_err(|_| Fault::Inexact(suffix))?;
    let (mantissa, zeros) = (mantissa >> mantissa.trailing_zeros(), mantissa.trailing_zeros());
    let bits = i128::from(mantissa.ilog2()) + 1;
    if bits > 64 {
        return Err(Fault::Inexact(suffix));
    }
    let exponent: i64 = exponent.parse().map_err(|_| Fault::TooLarge(suffix))?;
    let places = whole.len() as i128 - kept.len() as i128;
    let power = i128::from(exponent) + 4 * places + i128::from(zeros);
    // Bits that an `f64` lacks are cut off. Then two steps keep each factor in range.
    let excess = (bits - 53).max(0);
    let power = (power + excess).clamp(-2000, 2000) as i32;
    let value = (mantissa >> excess) as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2);
    let number = float(value, suffix)?;
    let is_exact = excess == 0 && value != 0.0 && number.literal.as_number() == value;
    if suffix.is_some() && !is_exact { Err(Fault::Inexact(suffix)) } else { Ok(number) }
}
