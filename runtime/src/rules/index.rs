//! Finding the few rules that may suit an instruction, without trying each.
//!
//! The operator picks a sieve, which has a bit for each of its rules. Each of the first operands
//! then clears the bits of the rules that want something else in its position: another operator,
//! a constant, or another number. Only what is left is matched in full.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::matching::{commutes, splatted, uniform_literal};
use super::sameness::{behind_lets, is_same};
use super::table::{Operator, Rule, Term};
use crate::ir::{BinaryOp, BuiltinFn, Inst, Module, Op, Scalar, UnaryOp, Value};

/// How many operands are looked at.
const POSITIONS: usize = 3;

/// For each position, a set of rules.
type Masks = [u64; POSITIONS];

/// A number for each operator that a rule can name.
type Key = usize;

const SWIZZLE: Key = 0;
const ACCESS: Key = 1;
const CONSTRUCT: Key = 2;
const CONVERT: Key = 3;
const BITCAST: Key = 4;
/// What a [short circuit](super::short_circuit) ends in.
const LOAD: Key = 5;
const UNARY: Key = 6;
const BINARY: Key = UNARY + UnaryOp::ALL.len();
const BUILTIN: Key = BINARY + BinaryOp::ALL.len();
/// For every other instruction.
const OTHER: Key = BUILTIN + BuiltinFn::ALL.len();

#[inline]
fn key(op: Op) -> Key {
    match op {
        Op::Swizzle(_) => SWIZZLE,
        Op::Access => ACCESS,
        Op::Construct => CONSTRUCT,
        Op::Convert => CONVERT,
        Op::Bitcast => BITCAST,
        Op::Load => LOAD,
        Op::Unary(operator) => UNARY + operator as usize,
        Op::Binary(operator) => BINARY + operator as usize,
        Op::Builtin(function) => BUILTIN + function as usize,
        _ => OTHER,
    }
}

/// The instructions that a term can match.
fn keys(term: &Term) -> SmallVec<[Key; 2]> {
    let operator = match term {
        Term::Name(_) | Term::Number(..) => return SmallVec::new(),
        Term::Once(inner) => return keys(inner),
        Term::Splat(_) => return smallvec![CONSTRUCT],
        Term::Apply(operator, _) => *operator,
    };
    smallvec![match operator {
        Operator::Negate => key(Op::Unary(UnaryOp::Neg)),
        Operator::Not | Operator::Complement => key(Op::Unary(UnaryOp::Not)),
        Operator::Binary(binary) => key(Op::Binary(binary)),
        Operator::Logical(binary) => return smallvec![key(Op::Binary(binary)), LOAD],
        Operator::Builtin(function) => key(Op::Builtin(function)),
        Operator::Convert(_) => CONVERT,
        Operator::Construct(_) => return smallvec![CONSTRUCT, CONVERT],
        Operator::Vector(_) => CONSTRUCT,
        Operator::Bitcast(_) => BITCAST,
        Operator::Swizzle([_]) | Operator::Index => ACCESS,
        Operator::Swizzle(_) => SWIZZLE,
    }]
}

fn without_once(term: &Term) -> &Term {
    if let Term::Once(inner) = term { without_once(inner) } else { term }
}

pub struct Index {
    /// For each key. One is enough for 64 rules.
    sieves: Vec<Vec<Sieve>>,
}

impl Index {
    pub fn new(rules: &[Rule]) -> Self {
        let mut sieves: Vec<Vec<Sieve>> = (0..=OTHER).map(|_| Vec::new()).collect();
        for (position, rule) in rules.iter().enumerate() {
            for key in keys(&rule.pattern) {
                // The operands of a short circuit are not those of its load.
                let operands = if key == LOAD { &[] } else { without_once(&rule.pattern).parts() };
                let sieve = match sieves[key].last_mut() {
                    Some(last) if last.rules.len() < u64::BITS as usize => last,
                    _ => sieves[key].push_mut(Sieve::new()),
                };
                sieve.add(position, rule, operands);
            }
        }
        Self { sieves }
    }

    #[inline]
    pub fn sieves(&self, op: Op) -> &[Sieve] {
        &self.sieves[key(op)]
    }
}

pub struct Sieve {
    /// The position in the table of the rule that each bit stands for.
    pub rules: Vec<usize>,
    /// The rules that take anything.
    anything: Masks,
    /// Those that take any constant.
    constants: Masks,
    /// Those that take a constant of this number, by its bits as an `f64`.
    numbers: FxHashMap<u64, Masks>,
    /// Those that take the result of an instruction, by its key.
    results: Vec<Masks>,
    /// Those whose first two operands are one name.
    twins: u64,
}

impl Sieve {
    fn new() -> Self {
        Self {
            rules: Vec::new(),
            anything: Masks::default(),
            constants: Masks::default(),
            numbers: FxHashMap::default(),
            results: Vec::new(),
            twins: 0,
        }
    }

    fn add(&mut self, position_in_table: usize, rule: &Rule, operands: &[Term]) {
        let bit = 1 << self.rules.len();
        self.rules.push(position_in_table);
        if let [Term::Name(first), Term::Name(second), ..] = operands
            && first == second
        {
            self.twins |= bit;
        }
        for position in 0..POSITIONS {
            match operands.get(position).map(without_once) {
                Some(Term::Name(name)) if rule.names[*name].is_constant() => {
                    self.constants[position] |= bit;
                }
                None | Some(Term::Name(_)) => self.anything[position] |= bit,
                Some(Term::Number(number, _)) => {
                    // Each float type rounds it in its own way.
                    for literal in Scalar::ALL.iter().filter_map(|&it| number.held_by(it)) {
                        let masks = self.numbers.entry(literal.as_number().to_bits()).or_default();
                        masks[position] |= bit;
                    }
                }
                Some(term) => {
                    if matches!(term, Term::Splat(_)) || term.last_name().is_none() {
                        self.constants[position] |= bit;
                    }
                    for key in keys(term) {
                        self.results.resize(self.results.len().max(key + 1), Masks::default());
                        self.results[key][position] |= bit;
                    }
                }
            }
        }
    }

    /// The bits of the rules that may match an instruction.
    #[inline]
    pub fn sift(&self, module: &Module, inst: Inst) -> u64 {
        let operands = module.operands(inst);
        let masks = |index: usize| match operands.get(index) {
            Some(&operand) => self.takers(module, operand),
            None => self.anything,
        };
        let (first, second, third) = (masks(0), masks(1), masks(2));
        let mut bits = first[0] & second[1];
        if commutes(module.op(inst)) {
            bits |= first[1] & second[0];
        }
        bits &= third[2];
        if bits & self.twins != 0 && !has_twins(module, operands) {
            bits &= !self.twins;
        }
        bits
    }

    /// For each position, the rules that may take this value there.
    #[inline]
    fn takers(&self, module: &Module, value: Value) -> Masks {
        let Some(def) = module.def(value) else {
            return if module.is_constant(value) {
                self.takers_of_constant(module, value)
            } else {
                self.anything
            };
        };
        let op = module.op(def);
        let own = self.results.get(key(op)).map_or(self.anything, |it| union(self.anything, *it));
        match op {
            Op::Let | Op::Construct => union(own, self.takers_behind(module, value)),
            _ => own,
        }
    }

    fn takers_of_constant(&self, module: &Module, constant: Value) -> Masks {
        let masks = union(self.anything, self.constants);
        if self.numbers.is_empty() {
            return masks;
        }
        let number = uniform_literal(module, constant).map(|it| it.as_number().to_bits());
        number.and_then(|it| self.numbers.get(&it)).map_or(masks, |it| union(masks, *it))
    }

    /// A pattern looks through a `let`, and through a splat.
    #[inline(never)]
    fn takers_behind(&self, module: &Module, value: Value) -> Masks {
        let plain = behind_lets(module, value);
        let inner = if plain == value { splatted(module, value) } else { Some(plain) };
        inner.map_or(self.anything, |inner| self.takers(module, inner))
    }
}

/// Whether the first two operands are one value, or a scalar and its splat.
fn has_twins(module: &Module, operands: &[Value]) -> bool {
    let scalar = |value| splatted(module, behind_lets(module, value)).unwrap_or(value);
    let &[first, second, ..] = operands else { return false };
    is_same(module, scalar(first), scalar(second))
}

#[inline]
fn union(a: Masks, b: Masks) -> Masks {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2]]
}
