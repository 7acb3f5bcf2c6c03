//! The shortest spelling of each number.
//!
//! A number without a suffix or a point takes the type of what is around it. The writer never has an
//! operator or a function work on constants alone, so there is nearly always something.

use super::tokens::{Kind, Token};

/// In these, the type of any argument settles that of the first.
const SYMMETRIC: [&str; 8] = ["atan2", "clamp", "max", "min", "mix", "pow", "smoothstep", "step"];

/// In these, more than one argument can be a constant that decides the type of the result.
const TYPED_BY_CONSTANTS: [&str; 3] = ["select", "insertBits", "debugPrintf"];

/// Whole numbers below this are exact as `f32`, and fit an `i32`.
const EXACT: f64 = 16_777_216.0;

pub fn shorten(tokens: &mut [Token]) {
    // The position of each bracket that is open.
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        match tokens[index].kind {
            Kind::OpenParen => open.push(index),
            Kind::CloseParen => _ = open.pop(),
            Kind::Number => {
                let is_typed = takes_type_from_around(tokens, index, open.last().copied());
                let is_negated = index > 0 && tokens[index - 1].kind == Kind::Minus;
                tokens[index].text = shortest(&tokens[index].text, is_typed, is_negated);
            }
            _ => {}
        }
    }
}

fn is_operator(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Plus | Minus
            | Star
            | Slash
            | Percent
            | And
            | Or
            | Caret
            | EqualEqual
            | BangEqual
            | Less
            | LessEqual
            | Greater
            | GreaterEqual
    )
}

fn takes_type_from_around(tokens: &[Token], index: usize, bracket: Option<usize>) -> bool {
    use Kind::*;
    let kind_at = |back: usize| index.checked_sub(back).map_or(End, |at| tokens[at].kind);
    let ends_operand = |kind| matches!(kind, Identifier | Number | CloseParen | CloseBracket);
    let back = if kind_at(1) == Minus && !ends_operand(kind_at(2)) { 2 } else { 1 };
    match (kind_at(back), tokens.get(index + 1).map_or(End, |it| it.kind)) {
        (_, ShiftLeft | ShiftRight) => false,
        (before, after) if is_operator(before) || is_operator(after) => true,
        (Equal, _) => !matches!(kind_at(back + 2), Let | Var | Const | Override),
        (before @ (OpenParen | Comma), Comma | CloseParen) => {
            let Some(callee) = bracket.and_then(|it| it.checked_sub(1)) else { return false };
            let name = tokens[callee].text.as_str();
            let is_builtin = shaderpass_runtime::ir::BuiltinFn::from_name(name).is_some();
            let is_bitcast = tokens[..callee].iter().rev().take(6).any(|it| it.text == "bitcast");
            !TYPED_BY_CONSTANTS.contains(&name)
                && (before == Comma || SYMMETRIC.contains(&name) || !is_builtin && !is_bitcast)
        }
        _ => true,
    }
}

fn shortest(text: &str, is_typed: bool, is_negated: bool) -> String {
    if let Some(digits) = text.strip_suffix('u').filter(|it| it.parse::<i32>().is_ok()) {
        return if is_typed { digits } else { text }.to_owned();
    }
    let (digits, suffix) = text.strip_suffix('h').map_or((text, ""), |digits| (digits, "h"));
    let Some(value) = digits.parse::<f64>().ok().filter(|_| text.contains(['.', 'e'])) else {
        return text.to_owned();
    };
    let plain = value.to_string();
    let plain = plain.strip_prefix('0').filter(|it| !it.is_empty()).unwrap_or(&plain);
    // A whole number has no negative zero.
    let can_be_whole = is_typed && value < EXACT && !(is_negated && value == 0.0);
    let point = if plain.contains('.') || can_be_whole || !suffix.is_empty() { "" } else { "." };
    let scientific = format!("{value:e}");
    let spellings = [format!("{plain}{point}"), scientific];
    spellings.into_iter().min_by_key(String::len).unwrap_or_default() + suffix
}
