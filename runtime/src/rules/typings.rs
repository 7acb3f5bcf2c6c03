//! Every way to give types to the names of a rule, such that it fires.
//!
//! There are 67 scalar, vector and matrix types, so not every combination can be tried. The names
//! get theirs one at a time. Names that must share a scalar do, and a choice is dropped as soon as
//! a part of the pattern that it completes is ill-typed.

use super::plan::Plan;
use super::table::{Operator, Rule, Term};
use crate::internals::Pattern;
use crate::ir::{Module, Scalar, Type, Value};

/// How many choices of a type are tried for one rule.
const MOST_TRIALS: usize = 500_000;

/// The commonest first, so that the numbers in a message are familiar.
const SCALARS: [Scalar; 10] = {
    use Scalar::{Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
    [I32, F32, U32, Bool, F16, F64, I64, U64, I16, U16]
};

pub struct Typing {
    /// For each name, a parameter of its type.
    pub params: Vec<Value>,
    pub left: Plan,
    pub right: Plan,
}

/// `None` if there are too many.
pub fn typings(module: &mut Module, rule: &'static Rule) -> Option<Vec<Typing>> {
    let function = module.add_function("rule", None);
    let mut choices = Vec::new();
    for name in rule.names {
        let types = all_types().into_iter().filter(|&ty| name.admits(ty));
        choices.push(types.map(|ty| module.add_param(function, name.text, ty)).collect());
    }
    let mut leaders: Vec<usize> = (0..rule.names.len()).collect();
    join_scalars(&rule.pattern, &mut leaders);
    let mut parts = rule.pattern.subterms();
    parts.retain(|part| matches!(part, Term::Apply(..)) && !part.is_open());
    let mut search = Search { module, rule, choices, leaders, parts, trials: 0, found: Vec::new() };
    search.extend(&mut Vec::new());
    (search.trials <= MOST_TRIALS).then_some(search.found)
}

fn all_types() -> Vec<Type> {
    let mut types = Vec::new();
    for lanes in 1..=4 {
        types.extend(SCALARS.map(|scalar| Type::vector(scalar, lanes)));
    }
    for scalar in SCALARS.into_iter().filter(|scalar| scalar.is_float()) {
        for columns in 2..=4 {
            types.extend((2..=4).map(|rows| Type::matrix(scalar, columns, rows)));
        }
    }
    types
}

struct Search<'a> {
    module: &'a mut Module,
    rule: &'static Rule,
    /// For each name, a parameter of each type that it admits.
    choices: Vec<Vec<Value>>,
    /// For each name, the first that has the same scalar.
    leaders: Vec<usize>,
    /// The parts of the pattern whose type depends on their names alone.
    parts: Vec<&'static Term>,
    trials: usize,
    found: Vec<Typing>,
}

impl Search<'_> {
    fn extend(&mut self, params: &mut Vec<Value>) {
        let name = params.len();
        if name == self.rule.names.len() {
            return self.accept(params);
        }
        let scalar = params.get(self.leaders[name]).map(|&it| self.module.ty(it).scalar());
        for param in self.choices[name].clone() {
            if scalar.is_some_and(|scalar| scalar != self.module.ty(param).scalar()) {
                continue;
            }
            self.trials += 1;
            if self.trials > MOST_TRIALS {
                return;
            }
            params.push(param);
            let mut completed = self.parts.iter().filter(|part| part.last_name() == Some(name));
            if completed.all(|part| Plan::pattern(self.module, part, params, None).is_some()) {
                self.extend(params);
            }
            params.pop();
        }
    }

    fn accept(&mut self, params: &[Value]) {
        let pattern = &self.rule.pattern;
        let hints = if pattern.is_open() {
            all_types().into_iter().map(Some).collect()
        } else {
            vec![None]
        };
        for hint in hints {
            if let Some(left) = Plan::pattern(self.module, pattern, params, hint)
                && hint.is_none_or(|hint| hint == left.ty)
                && let Some(right) = Plan::result(self.module, self.rule, params, left.ty)
            {
                self.found.push(Typing { params: params.to_vec(), left, right });
            }
        }
    }
}

/// Gives the names that must have one scalar one leader. Returns a name whose scalar the term has.
fn join_scalars(term: &Term, leaders: &mut [usize]) -> Option<usize> {
    let (operator, operands) = match *term {
        Term::Name(name) => return Some(name),
        Term::Number(..) => return None,
        Term::Once(inner) | Term::Splat(inner) => return join_scalars(inner, leaders),
        Term::Apply(operator, operands) => (operator, operands),
    };
    let mut first = None;
    for (index, operand) in operands.iter().enumerate() {
        if let Some(name) = join_scalars(operand, leaders)
            && shares_scalar(operator, index)
        {
            let (a, b) = (leaders[*first.get_or_insert(name)], leaders[name]);
            for leader in leaders.iter_mut().filter(|leader| **leader == a.max(b)) {
                *leader = a.min(b);
            }
        }
    }
    let keeps_scalar = match operator {
        Operator::Binary(binary) => !binary.is_comparison(),
        Operator::Builtin(function) => has_scalar_of_t(function.signature().result),
        _ => true,
    };
    if keeps_scalar { first } else { None }
}

/// Whether an operand has the scalar that the operator works in.
fn shares_scalar(operator: Operator, index: usize) -> bool {
    match operator {
        Operator::Binary(binary) => index == 0 || !binary.is_shift(),
        Operator::Builtin(function) => has_scalar_of_t(function.signature().params[index].1),
        Operator::Index => index == 0,
        Operator::Convert(_) | Operator::Construct(_) | Operator::Bitcast(_) => false,
        Operator::Negate
        | Operator::Not
        | Operator::Complement
        | Operator::Logical(_)
        | Operator::Vector(_)
        | Operator::Swizzle(_) => true,
    }
}

fn has_scalar_of_t(pattern: Pattern) -> bool {
    matches!(pattern, Pattern::T | Pattern::TOrScalar | Pattern::ScalarOfT | Pattern::Transposed)
}
