//! Making the text of a `debugPrintf`: C's conversions, with Vulkan's `v2` to `v4` for vectors.

use crate::ir::{Literal, Scalar};

/// The largest width and precision, so that a short format gives a short message.
const WIDEST: usize = 99;

/// What stands between a `%` and its letter.
struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

/// A message. A conversion that is unknown or has no argument stays as it is, and an argument
/// without a conversion is left out. The lanes of a vector have commas between them.
pub fn format_message(format: &str, args: &[Vec<Literal>]) -> String {
    let (mut text, mut rest, mut args) = (String::new(), format, args.iter());
    while let Some((plain, after)) = rest.split_once('%') {
        text.push_str(plain);
        if let Some((conversion, after)) = Conversion::parse(after)
            && let Some(lanes) = args.next()
        {
            let lanes: Vec<_> = lanes.iter().map(|&lane| conversion.apply(lane)).collect();
            text.push_str(&lanes.join(", "));
            rest = after;
        } else {
            text.push('%');
            rest = after.strip_prefix('%').unwrap_or(after);
        }
    }
    text + rest
}

fn split_run<'a>(text: &'a str, characters: &str) -> (&'a str, &'a str) {
    text.split_at(text.find(|it| !characters.contains(it)).unwrap_or(text.len()))
}

fn split_number(text: &str) -> (usize, &str) {
    let (digits, rest) = split_run(text, "0123456789");
    (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(WIDEST).min(WIDEST) }, rest)
}

impl<'a> Conversion<'a> {
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (flags, rest) = split_run(text, "-+0 ");
        let (width, mut rest) = split_number(rest);
        let mut precision = None;
        if let Some(after) = rest.strip_prefix('.') {
            let (digits, after) = split_number(after);
            (precision, rest) = (Some(digits), after);
        }
        // The argument itself has a size and a number of lanes.
        let (_, rest) = split_run(rest, "v234lh");
        let letter = rest.chars().next().filter(|&it| "diuoxXfFeEgGaA".contains(it))?;
        Some((Self { flags, width, precision, letter }, &rest[1..]))
    }

    /// A letter that does not suit the type reads the same bits, as on a GPU.
    fn apply(&self, number: Literal) -> String {
        let size = number.scalar().size();
        let as_type = |[short, plain, long]: [Scalar; 3]| {
            let scalar = [(2, short), (8, long)].into_iter().find(|it| it.0 == size);
            Literal::from_bits(scalar.map_or(plain, |it| it.1), number.to_bits())
        };
        let signed = as_type([Scalar::I16, Scalar::I32, Scalar::I64]).as_int().unwrap_or(0);
        let unsigned = as_type([Scalar::U16, Scalar::U32, Scalar::U64]).as_int().unwrap_or(0);
        let least = self.precision.unwrap_or(0);
        let (is_negative, digits) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => (signed < 0, format!("{:0least$}", signed.abs())),
            'u' => (false, format!("{unsigned:0least$}")),
            'o' => (false, format!("{unsigned:0least$o}")),
            'x' => (false, format!("{unsigned:0least$x}")),
            letter => {
                let float = as_type([Scalar::F16, Scalar::F32, Scalar::F64]).as_number();
                let is_negative = float.is_sign_negative() && !float.is_nan();
                (is_negative, magnitude(float.abs(), letter, self.precision))
            }
        };
        let text = self.padded(is_negative, &digits);
        if self.letter.is_ascii_uppercase() { text.to_uppercase() } else { text }
    }

    fn padded(&self, is_negative: bool, digits: &str) -> String {
        let positive = ["+", " "].into_iter().find(|flag| self.flags.contains(flag));
        let sign = if is_negative { "-" } else { positive.unwrap_or("") };
        let (signed, width) = (format!("{sign}{digits}"), self.width);
        if self.flags.contains('-') {
            format!("{signed:<width$}")
        } else if self.flags.contains('0') {
            format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len()))
        } else {
            format!("{signed:>width$}")
        }
    }
}

/// A float that is not negative, in the style of `f`, `e`, `g` or `a`.
fn magnitude(value: f64, style: char, precision: Option<usize>) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let decimals = precision.unwrap_or(6);
    let scientific = |decimals: usize| {
        let text = format!("{value:.decimals$e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    match style {
        'e' => {
            let (mantissa, exponent) = scientific(decimals);
            format!("{mantissa}e{exponent:+03}")
        }
        'g' => {
            let significant = decimals.max(1);
            let (mantissa, exponent) = scientific(significant - 1);
            if !(-4..significant as i32).contains(&exponent) {
                return format!("{}e{exponent:+03}", without_idle_zeros(&mantissa));
            }
            let decimals = (significant as i32 - 1 - exponent) as usize;
            without_idle_zeros(&format!("{value:.decimals$}")).to_owned()
        }
        'a' => {
            let (field, fraction) = (value.to_bits() >> 52, value.to_bits() & ((1 << 52) - 1));
            let exponent = if value == 0.0 { 0 } else { field.max(1) as i32 - 1023 };
            let mantissa = format!("{}.{fraction:013x}", field.min(1));
            format!("0x{}p{exponent:+}", without_idle_zeros(&mantissa))
        }
        _ => format!("{value:.decimals$}"),
    }
}

fn without_idle_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
