//! The numbers on which a rule is tried.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::table::{Rule, Term};
use crate::arithmetic::Datum;
use crate::ir::{Literal, Module, Scalar, Type};

/// Nearly all have few digits, so that sums and products of them are exact, and a rule is not
/// blamed for rounding that happens to cancel.
const FLOATS: [f64; 17] = [
    0.0, 1.0, -1.0, 2.0, 0.5, -0.5, -2.0, 3.0, -0.0, 1.5, -2.5, 0.25, -0.75, 0.1, -7.0, 37.0,
    1000.0,
];
const INTEGERS: [i128; 13] = [0, 1, -1, 2, 3, -2, -3, 4, 7, -8, 100, 255, 256];

pub struct Samples {
    /// For each scalar type, the simplest first.
    edges: Vec<Vec<Literal>>,
    draws: u64,
}

impl Samples {
    pub fn new(rule: &'static Rule) -> Self {
        Self { edges: Scalar::ALL.iter().map(|&scalar| edges(rule, scalar)).collect(), draws: 0 }
    }

    /// These are otherwise left out, since WGSL lets a GPU assume that there are none.
    pub fn add_infinity_and_nan(&mut self) {
        for &scalar in Scalar::ALL.iter().filter(|scalar| scalar.is_float()) {
            let more = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
            self.edges[scalar as usize].splice(3..3, more.map(|it| Literal::rounded(scalar, it)));
        }
    }

    /// Every combination of edge values, with all lanes of a name alike. Where there are more than
    /// `most`, the later edge values are left out.
    pub fn combinations(&self, module: &Module, types: &[Type], most: usize) -> Vec<Vec<Datum>> {
        let each = (most as f64).powf(1.0 / types.len().max(1) as f64) as usize;
        let mut all = vec![Vec::new()];
        for &ty in types {
            let edges = ty.scalar().map_or(&[][..], |scalar| &self.edges[scalar as usize]);
            let mut longer = Vec::new();
            for start in &all {
                for &edge in edges.iter().take(each) {
                    longer.push([&start[..], &[Datum::build(module, ty, &mut |_| edge)]].concat());
                }
            }
            all = longer;
        }
        all
    }

    /// An edge value for each lane by itself or, for some lanes of integers, any bits.
    pub fn mixture(&mut self, module: &Module, types: &[Type]) -> Vec<Datum> {
        let mut next = |scalar: Scalar| {
            let (edges, pick, bits) = (&self.edges[scalar as usize], self.draws, self.draws + 1);
            self.draws += 2;
            match scrambled(pick) as usize % (edges.len() + edges.len() / 2) {
                index if index >= edges.len() && scalar.is_integer() => {
                    Literal::from_bits(scalar, scrambled(bits))
                }
                index => edges[index % edges.len()],
            }
        };
        types.iter().map(|&ty| Datum::build(module, ty, &mut next)).collect()
    }
}

fn scrambled(counter: u64) -> u64 {
    (0..3).fold(counter, |bits, _| FxBuildHasher.hash_one(bits ^ bits >> 29))
}

fn edges(rule: &'static Rule, scalar: Scalar) -> Vec<Literal> {
    let mut numbers = Vec::new();
    for term in rule.pattern.subterms().into_iter().chain(rule.result.subterms()) {
        if let Term::Number(number, _) = term {
            numbers.extend(number.held_by(scalar));
        }
    }
    let all = match scalar {
        Scalar::Bool => vec![false.into(), true.into()],
        _ if scalar.is_float() => [float_edges(scalar), numbers].concat(),
        _ => integer_edges(scalar, &numbers),
    };
    let mut distinct = Vec::new();
    for literal in all {
        if !distinct.contains(&literal) {
            distinct.push(literal);
        }
    }
    distinct
}

fn float_edges(scalar: Scalar) -> Vec<Literal> {
    let (smallest, largest) = match scalar {
        Scalar::F16 => (half::f16::MIN_POSITIVE.to_f64(), half::f16::MAX.to_f64()),
        Scalar::F32 => (f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::MIN_POSITIVE, f64::MAX),
    };
    let all = FLOATS.into_iter().chain([smallest, largest, -largest]);
    all.map(|value| Literal::rounded(scalar, value)).collect()
}

/// With the ends of the range, the amounts at which a shift wraps, and the neighbours of the rule's
/// own numbers.
fn integer_edges(scalar: Scalar, numbers: &[Literal]) -> Vec<Literal> {
    let width = i128::from(8 * scalar.size());
    let sign = 1 << (width - 1);
    let mut all = INTEGERS.to_vec();
    all.splice(5..5, [sign, sign - 1]);
    all.extend([width - 1, width, width + 1, sign + 1, sign / 2]);
    for number in numbers.iter().filter_map(|it| it.as_int()) {
        all.extend([number, number - 1, number + 1, -number]);
    }
    all.into_iter().map(|value| Literal::wrapping(scalar, value)).collect()
}
