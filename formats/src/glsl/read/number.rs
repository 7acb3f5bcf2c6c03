//! What the spelling of a number means.

use shaderpass_runtime::ir::{Literal, Scalar};

#[derive(Clone, Copy)]
pub enum Number {
    Integer(Literal),
    /// Not yet rounded to its type.
    Float(Scalar, f64),
}

pub fn parse(text: &str) -> Result<Number, String> {
    let malformed = || format!("`{text}` is not a number");
    let hex = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    if hex.is_none() && text.contains(['.', 'e', 'E', 'f', 'F']) {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let scalar = match &text[digits.len()..] {
            "" | "f" | "F" => Scalar::F32,
            "lf" | "LF" => Scalar::F64,
            "hf" | "HF" => Scalar::F16,
            _ => return Err(malformed()),
        };
        return digits.parse().map(|value| Number::Float(scalar, value)).map_err(|_| malformed());
    }
    let (body, radix) = match hex {
        Some(body) => (body, 16),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    let digits = body.trim_end_matches(['u', 'U', 'l', 'L', 's', 'S']);
    let scalar = match &body[digits.len()..] {
        "" => Scalar::I32,
        "u" | "U" => Scalar::U32,
        "l" | "L" => Scalar::I64,
        "ul" | "UL" | "uL" | "Ul" => Scalar::U64,
        "s" | "S" => Scalar::I16,
        "us" | "US" | "uS" | "Us" => Scalar::U16,
        _ => return Err(malformed()),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(malformed());
    }
    // A signed literal may use the sign bit.
    let bits = 8 * scalar.size();
    match u64::from_str_radix(digits, radix) {
        Ok(value) if value <= u64::MAX >> (64 - bits) => {
            Ok(Number::Integer(Literal::from_bits(scalar, value)))
        }
        _ => Err(format!("`{text}` does not fit in {bits} bits")),
    }
}
