//! The words of a rule: functions, types and constraints. Nothing here is a promise.
//!
//! The macro knows nothing of the IR, so all this is `const`. Each word is looked up twice: once
//! for its fault, in a `const` item that has the word's span, and once for its meaning, which then
//! must not fail again.

use super::table::{Constraint, Operator};
use crate::internals::Pattern;
use crate::ir::{BuiltinFn, Effects, Scalar, Type};
use crate::pass::order::{Message, same};

const CONSTRAINTS: [(&str, Constraint); 9] = [
    ("const", Constraint::Const),
    ("float", Constraint::Float),
    ("int", Constraint::Int),
    ("uint", Constraint::Uint),
    ("sint", Constraint::Sint),
    ("bool", Constraint::Bool),
    ("scalar", Constraint::Scalar),
    ("vector", Constraint::Vector),
    ("matrix", Constraint::Matrix),
];

const fn scalar_named(name: &[u8]) -> Option<Scalar> {
    let (Ok(name), mut all) = (str::from_utf8(name), Scalar::ALL) else { return None };
    while let [scalar, rest @ ..] = all {
        if same(scalar.name(), name) {
            return Some(*scalar);
        }
        all = rest;
    }
    None
}

/// The `f` or the `<f32>` after `vec3`.
const fn element_named(suffix: &[u8]) -> Option<Scalar> {
    match suffix {
        b"i" => Some(Scalar::I32),
        b"u" => Some(Scalar::U32),
        b"h" => Some(Scalar::F16),
        b"f" => Some(Scalar::F32),
        [b'<', name @ .., b'>'] => scalar_named(name),
        _ => None,
    }
}

const fn type_named(name: &[u8]) -> Option<Type> {
    match name {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4', suffix @ ..] => match element_named(suffix) {
            Some(scalar) => Some(Type::vector(scalar, (*lanes - b'0') as u32)),
            None => None,
        },
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', suffix @ ..] => {
            match element_named(suffix) {
                Some(scalar) if scalar.is_float() => {
                    Some(Type::matrix(scalar, (*columns - b'0') as u32, (*rows - b'0') as u32))
                }
                _ => None,
            }
        }
        _ => match scalar_named(name) {
            Some(scalar) => Some(Type::vector(scalar, 1)),
            None => None,
        },
    }
}

const fn function_named(name: &str) -> Option<Operator> {
    let mut all = BuiltinFn::ALL;
    while let [function, rest @ ..] = all {
        if same(function.name(), name) {
            return Some(Operator::Builtin(*function));
        }
        all = rest;
    }
    match (name.as_bytes(), type_named(name.as_bytes())) {
        (_, Some(ty)) => match ty.as_lanes() {
            Some((scalar, 1)) => Some(Operator::Convert(scalar)),
            _ => Some(Operator::Construct(ty)),
        },
        ([b'v', b'e', b'c', lanes @ b'2'..=b'4'], _) => {
            Some(Operator::Vector((*lanes - b'0') as u32))
        }
        ([b'b', b'i', b't', b'c', b'a', b's', b't', b'<', to @ .., b'>'], _) => {
            match type_named(to) {
                Some(ty) => Some(Operator::Bitcast(ty)),
                None => None,
            }
        }
        _ => None,
    }
}

const fn constraint_named(name: &str) -> Option<Constraint> {
    let mut all = CONSTRAINTS.as_slice();
    while let [(word, constraint), rest @ ..] = all {
        if same(word, name) {
            return Some(*constraint);
        }
        all = rest;
    }
    match type_named(name.as_bytes()) {
        Some(ty) => Some(Constraint::Is(ty)),
        None => None,
    }
}

pub const fn function(name: &str) -> Operator {
    match function_named(name) {
        Some(operator) => operator,
        None => Operator::Index,
    }
}

pub const fn constraint(name: &str) -> Constraint {
    match constraint_named(name) {
        Some(constraint) => constraint,
        None => Constraint::Const,
    }
}

/// The fewest and the most arguments.
const fn arity(operator: Operator) -> (usize, usize) {
    match operator {
        Operator::Builtin(function) => {
            let (mut params, mut fewest) = (function.signature().params, 0);
            while let [(_, pattern), rest @ ..] = params {
                fewest += !may_be_absent(*pattern) as usize;
                params = rest;
            }
            (fewest, function.signature().params.len())
        }
        Operator::Vector(lanes) => (1, lanes as usize),
        Operator::Construct(ty) => match (ty.as_lanes(), ty.as_matrix()) {
            (Some((_, count)), _) | (_, Some((_, count, _))) => (1, count as usize),
            _ => (1, 1),
        },
        _ => (1, 1),
    }
}

const fn may_be_absent(pattern: Pattern) -> bool {
    use Pattern::{AnyOffset, Component, Layer, LoadLevel, MipLevel, Offset, SampleIndex};
    matches!(pattern, AnyOffset | Component | Layer | LoadLevel | MipLevel | Offset | SampleIndex)
}

/// What is wrong with calling this function with so many arguments.
pub const fn function_fault(name: &str, given: usize) -> Option<Message> {
    let Some(operator) = function_named(name) else {
        let [ask, near, mark] = nearest_function(name).suggestion();
        return Some(Message::of(&["there is no function `", name, "`", ask, near, mark]));
    };
    if let Operator::Builtin(function) = operator
        && matches!(function.effects(), Effects::Writes)
    {
        return Some(Message::of(&["`", name, "` has effects, and a rule is about values alone"]));
    }
    let (fewest, most) = arity(operator);
    if fewest <= given && given <= most {
        return None;
    }
    let (from, to) = if fewest < most { (numeral(fewest), " to ") } else { ("", "") };
    let (most, noun) = (numeral(most), if most == 1 { " argument" } else { " arguments" });
    Some(Message::of(&["`", name, "` takes ", from, to, most, noun, ", but has ", numeral(given)]))
}

/// What is wrong with this word after `where`.
pub const fn constraint_fault(name: &str) -> Option<Message> {
    if constraint_named(name).is_some() {
        return None;
    }
    let (mut nearest, mut all) = (Nearest::to(name), CONSTRAINTS.as_slice());
    while let [(word, _), rest @ ..] = all {
        nearest.offer(word);
        all = rest;
    }
    let list = "; use `const`, `float`, `int`, `uint`, `sint`, `bool`, `scalar`, `vector`, \
        `matrix` or a type such as `f32`";
    let [ask, near, mark] =
        if nearest.best.is_some() { nearest.suggestion() } else { [list, "", ""] };
    Some(Message::of(&["there is no constraint `", name, "`", ask, near, mark]))
}

const fn numeral(count: usize) -> &'static str {
    const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    if count < DIGITS.len() { DIGITS[count] } else { "more" }
}

const fn nearest_function(name: &str) -> Nearest<'_> {
    let (mut nearest, mut all) = (Nearest::to(name), BuiltinFn::ALL);
    while let [function, rest @ ..] = all {
        nearest.offer(function.name());
        all = rest;
    }
    let mut others = ["once", "splat", "bitcast<T>", "f32", "i32", "u32", "vec3f"].as_slice();
    while let [word, rest @ ..] = others {
        nearest.offer(word);
        others = rest;
    }
    nearest
}

/// The search for what a misspelt word should have been. `strsim` is not `const`.
struct Nearest<'a> {
    word: &'a str,
    best: Option<&'static str>,
    /// A candidate must be nearer than this.
    distance: usize,
}

impl<'a> Nearest<'a> {
    /// No known word is longer.
    const LONGEST: usize = 48;

    const fn to(word: &'a str) -> Self {
        Self { word, best: None, distance: word.len() / 3 + 2 }
    }

    const fn offer(&mut self, candidate: &'static str) {
        let (word, known) = (self.word.as_bytes(), candidate.as_bytes());
        if word.len().abs_diff(known.len()) >= self.distance || known.len() >= Self::LONGEST {
            return;
        }
        let distance = edit_distance(word, known);
        if distance < self.distance {
            (self.best, self.distance) = (Some(candidate), distance);
        }
    }

    const fn suggestion(&self) -> [&'static str; 3] {
        match self.best {
            Some(best) => ["; did you mean `", best, "`?"],
            None => [""; 3],
        }
    }
}

/// How many letters must be added, dropped, changed or swapped with a neighbour, whatever their case.
const fn edit_distance(word: &[u8], known: &[u8]) -> usize {
    const fn min(a: usize, b: usize) -> usize {
        if a < b { a } else { b }
    }
    // The last three rows of the usual table.
    let mut rows = [[0; Nearest::LONGEST]; 3];
    let mut i = 0;
    while i <= word.len() {
        let mut j = 0;
        while j <= known.len() {
            let mut cost = i + j;
            if i > 0 && j > 0 {
                let differs = !word[i - 1].eq_ignore_ascii_case(&known[j - 1]);
                let above = &rows[(i - 1) % 3];
                cost = min(above[j - 1] + differs as usize, min(above[j], rows[i % 3][j - 1]) + 1);
            }
            if i > 1 && j > 1 && word[i - 1] == known[j - 2] && word[i - 2] == known[j - 1] {
                cost = min(cost, rows[(i - 2) % 3][j - 2] + 1);
            }
            rows[i % 3][j] = cost;
            j += 1;
        }
        i += 1;
    }
    rows[word.len() % 3][known.len()]
}
