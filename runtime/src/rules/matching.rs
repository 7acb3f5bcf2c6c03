//! Matching the pattern of one rule against an instruction.
//!
//! Which way round two operands go may only show later: at another use of a name, in the type of
//! the result, or in the rule's condition. So each choice is tried together with all that is still
//! to be matched, which is kept as a list on the stack.

use smallvec::{SmallVec, smallvec};

use super::RuleSet;
use super::plan::Plan;
use super::sameness::{behind_lets, declared_by_let, is_same};
use super::short_circuit::ShortCircuit;
use super::table::{Operator, Rule, Term};
use crate::ir::{
    BinaryOp, BuiltinFn, Constant, Effects, Inst, Literal, Module, Op, UnaryOp, Value,
};

/// How far before the root a pattern may find an instruction that reads memory or its neighbours.
const FURTHEST_READ: usize = 64;

/// Terms that are still to be matched, each against its value.
#[derive(Clone, Copy)]
struct Goals<'a> {
    terms: &'static [Term],
    values: &'a [Value],
    rest: Option<&'a Goals<'a>>,
}

pub struct Matcher<'a> {
    module: &'a mut Module,
    rules: &'a RuleSet<'a>,
    position: usize,
    rule: &'static Rule,
    root: Inst,
    /// The values of the first names. Names are met in the order of their numbers.
    bound: SmallVec<[Value; 8]>,
}

impl<'a> Matcher<'a> {
    /// What the rule at a position would put in the place of an instruction. Nothing is edited.
    pub fn plan(
        module: &'a mut Module,
        rules: &'a RuleSet<'a>,
        position: usize,
        root: Inst,
    ) -> Option<Plan> {
        let (rule, result) = (&rules.table.rules[position], module.result(root)?);
        let mut matcher = Self { module, rules, position, rule, root, bound: SmallVec::new() };
        matcher.term(&rule.pattern, result, None)
    }

    fn solve(&mut self, goals: Option<&Goals<'_>>) -> Option<Plan> {
        let Some(&Goals { terms, values, rest }) = goals else { return self.finish() };
        match (terms, values) {
            ([term, terms @ ..], [value, values @ ..]) => {
                self.term(term, *value, Some(&Goals { terms, values, rest }))
            }
            _ => self.solve(rest),
        }
    }

    fn finish(&mut self) -> Option<Plan> {
        let old = self.module.result(self.root)?;
        let plan = Plan::result(self.module, self.rule, &self.bound, self.module.ty(old))?;
        let fits_its_place = self.module.function_of(self.root).is_some() || plan.is_pure();
        let fires = fits_its_place
            && !plan.is_same_as(self.module, old)
            && (self.rules.conditions)(self.position, self.module, &self.bound);
        fires.then_some(plan)
    }

    fn term(&mut self, term: &'static Term, value: Value, rest: Option<&Goals>) -> Option<Plan> {
        let plain = behind_lets(self.module, value);
        match *term {
            Term::Name(name) => self.name(name, value, rest),
            Term::Number(number, suffix) => {
                let found = uniform_literal(self.module, plain)?;
                let is_it = suffix.is_none_or(|scalar| scalar == found.scalar())
                    && number.held_by(found.scalar()) == Some(found);
                if is_it { self.solve(rest) } else { None }
            }
            Term::Once(inner) if is_used_once(self.module, value) => self.term(inner, value, rest),
            Term::Once(_) => None,
            Term::Splat(inner) => {
                let scalar = self.scalar_of_splat(plain)?;
                self.term(inner, scalar, rest)
            }
            Term::Apply(..) if self.module.is_constant(plain) => {
                let spelt = Plan::constant(self.module, term, self.module.ty(plain))?;
                if is_same(self.module, spelt, plain) { self.solve(rest) } else { None }
            }
            Term::Apply(operator, terms) => self.operation(operator, terms, plain, rest),
        }
    }

    fn name(&mut self, name: usize, mut value: Value, rest: Option<&Goals>) -> Option<Plan> {
        if let Some(&earlier) = self.bound.get(name) {
            return if is_same(self.module, earlier, value) { self.solve(rest) } else { None };
        }
        let declared = &self.rule.names[name];
        if declared.is_constant() {
            value = behind_lets(self.module, value);
            if !self.module.is_constant(value) {
                return None;
            }
        }
        if !declared.admits(self.module.ty(value)) {
            return None;
        }
        self.bound.push(value);
        let plan = self.solve(rest);
        self.bound.pop();
        plan
    }

    fn operation(
        &mut self,
        operator: Operator,
        terms: &'static [Term],
        value: Value,
        rest: Option<&Goals>,
    ) -> Option<Plan> {
        if let Operator::Logical(logical) = operator
            && let Some(circuit) = ShortCircuit::giving(self.module, value, logical)
        {
            let [left, right] = circuit.operands;
            let mut plan = self
                .operands(operator, terms, &[left, right], rest)
                .or_else(|| self.operands(operator, terms, &[right, left], rest))?;
            plan.in_the_way = Some(circuit);
            return Some(plan);
        }
        let inst = self.module.def(value)?;
        let mut values = operands_as(self.module, operator, inst)?;
        if values.len() != terms.len() || self.module.is_precise(value) || !self.reads_as_root(inst)
        {
            return None;
        }
        if is_linear_algebra(self.module, inst) {
            // A literal stands for a factor of each lane, which a vector is not beside a matrix.
            let has_literal = terms.iter().any(|term| matches!(term, Term::Number(..)));
            return if has_literal { None } else { self.operands(operator, terms, &values, rest) };
        }
        let plan = self.operands(operator, terms, &values, rest);
        if plan.is_some() || !commutes(self.module.op(inst)) {
            return plan;
        }
        values.swap(0, 1);
        self.operands(operator, terms, &values, rest)
    }

    fn operands(
        &mut self,
        operator: Operator,
        terms: &'static [Term],
        values: &[Value],
        rest: Option<&Goals>,
    ) -> Option<Plan> {
        let plan = self.solve(Some(&Goals { terms, values, rest }));
        if plan.is_some() || !operator.widens() {
            return plan;
        }
        // WGSL's `vector / scalar` has a splat in the IR.
        (0..2).find_map(|side| {
            let mut values = [values[0], values[1]];
            values[side] = self.scalar_of_splat(behind_lets(self.module, values[side]))?;
            self.solve(Some(&Goals { terms, values: &values, rest }))
        })
    }

    fn scalar_of_splat(&mut self, value: Value) -> Option<Value> {
        if !self.module.ty(value).is_vector() {
            return None;
        }
        splatted(self.module, value)
            .or_else(|| uniform_literal(self.module, value).map(|it| self.module.constant(it)))
    }

    /// Whether an instruction would give the same where the result is built, just before the root.
    fn reads_as_root(&self, inst: Inst) -> bool {
        if self.module.op(inst).effects() == Effects::Pure {
            return true;
        }
        let following = std::iter::successors(Some(inst), |&it| self.module.next(it));
        let is_quiet = |&it: &Inst| self.module.op(it).effects() != Effects::Writes;
        following.take(FURTHEST_READ).take_while(is_quiet).any(|it| it == self.root)
    }
}

/// What the operands of an operator stand for, if the instruction is that operator.
fn operands_as(module: &Module, operator: Operator, inst: Inst) -> Option<SmallVec<[Value; 4]>> {
    let (op, operands) = (module.op(inst), module.operands(inst));
    let is_of_value = || module.target(operands[0]).is_none();
    let is_it = match (operator, op) {
        (Operator::Negate, Op::Unary(UnaryOp::Neg))
        | (Operator::Not | Operator::Complement, Op::Unary(UnaryOp::Not))
        | (Operator::Convert(_) | Operator::Construct(_), Op::Convert)
        | (Operator::Construct(_) | Operator::Vector(_), Op::Construct)
        | (Operator::Bitcast(_), Op::Bitcast) => true,
        (Operator::Binary(wanted) | Operator::Logical(wanted), Op::Binary(own)) => wanted == own,
        (Operator::Builtin(wanted), Op::Builtin(own)) => wanted == own,
        (Operator::Swizzle(wanted), Op::Swizzle(own)) => wanted == own.as_slice(),
        (Operator::Swizzle(&[lane]), Op::Access) => {
            let &[vector, index] = operands else { return None };
            let is_it =
                module.ty(vector).is_vector() && module.as_index(index) == Some(lane.into());
            return is_it.then(|| smallvec![vector]);
        }
        (Operator::Index, Op::Access) => is_of_value(),
        _ => false,
    };
    (is_it && operator.gives(module.ty(module.result(inst)?))).then(|| operands.into())
}

/// Whether the first two operands can change places. For `mul`, that also depends on their types.
#[inline]
pub fn commutes(op: Op) -> bool {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Eq, Mul, Ne};
    use BuiltinFn::{Distance, Dot, Fma, Max, Min};
    matches!(
        op,
        Op::Binary(Add | Mul | BitAnd | BitOr | BitXor | Eq | Ne)
            | Op::Builtin(Min | Max | Dot | Distance | Fma)
    )
}

fn is_linear_algebra(module: &Module, inst: Inst) -> bool {
    let mut types = module.operands(inst).iter().map(|&operand| module.ty(operand));
    module.op(inst) == Op::Binary(BinaryOp::Mul)
        && types.clone().any(|ty| ty.is_matrix())
        && types.all(|ty| !ty.is_scalar())
}

fn is_used_once(module: &Module, value: Value) -> bool {
    let mut chain = std::iter::successors(Some(value), |&it| declared_by_let(module, it));
    chain.all(|it| module.use_count(it) == 1)
}

/// The scalar that a `construct` puts in every lane.
#[inline]
pub fn splatted(module: &Module, value: Value) -> Option<Value> {
    let def = module.def(value).filter(|&def| module.op(def) == Op::Construct)?;
    let &[scalar] = module.operands(def) else { return None };
    (module.ty(value).is_vector() && module.ty(scalar).is_scalar()).then_some(scalar)
}

/// The number in every lane of a scalar or a vector, or the zero that fills a matrix.
pub fn uniform_literal(module: &Module, value: Value) -> Option<Literal> {
    if let Some(literal) = module.as_literal(splatted(module, value).unwrap_or(value)) {
        return Some(literal);
    }
    let scalar = module.ty(value).scalar()?;
    match module.as_constant(value)? {
        Constant::Zero => Some(Literal::zero(scalar)),
        Constant::Splat(all) => module.as_literal(all),
        Constant::Literal(_) | Constant::Composite(_) => None,
    }
}
