//! Testing that both sides of each rule compute the same.

use super::RuleSet;
use super::plan::{Arithmetic, Plan};
use super::samples::Samples;
use super::table::{Operator, Rule, Term};
use super::typings::{Typing, typings};
use crate::arithmetic::{Datum, compute};
use crate::diagnostic::Diagnostic;
use crate::ir::{BinaryOp, BuiltinFn, Effects, Literal, Module, Op, Type, Value};
use crate::verify::Verifier;

/// How many combinations of edge values are tried where all names are scalars. That is all of them
/// for three floats.
const SCALAR_COMBINATIONS: usize = 14_000;
/// About how many samples of each kind the typings with vectors or matrices share.
const SHARED_SAMPLES: usize = 10_000;

/// How near the two sides must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nearness {
    WithinTolerance,
    Exact,
}

impl RuleSet<'_> {
    /// Runs both sides of each rule with the interpreter's arithmetic, on every scalar, vector and
    /// matrix type that the rule accepts and on edge values. This is testing, not proof.
    ///
    /// Floats are compared within the [verifier](Verifier::tolerance)'s tolerance, where the left
    /// side is finite. The error names the first wrong rule, and gives the numbers that show it. A
    /// rule that fits no type is an error too, and so is one with textures or derivatives, which
    /// only [verifying](crate::verify) a whole shader can test.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let error = rules! { x / 2 => x >> 1 where x: int; }.check().unwrap_err();
    /// assert!(error.message().ends_with("for x = -1i, the left side gives 0i and the right -1i"));
    /// ```
    pub fn check(&self) -> Result<(), Diagnostic> {
        self.check_by(Nearness::WithinTolerance)
    }

    /// [`check`](Self::check), where the two sides must have the same bits unless the left is NaN,
    /// and where infinity and NaN are among the inputs.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let adding_zero = rules! { x + 0 => x; };
    /// assert!(adding_zero.check().is_ok());
    /// assert!(adding_zero.check_exactly().unwrap_err().message().contains("x = -0.0f"));
    /// ```
    pub fn check_exactly(&self) -> Result<(), Diagnostic> {
        self.check_by(Nearness::Exact)
    }

    fn check_by(&self, nearness: Nearness) -> Result<(), Diagnostic> {
        for (position, rule) in self.table.rules.iter().enumerate() {
            let (heeds_condition, module) = (rule.has_condition, Module::new());
            let mut trial =
                Trial { rules: self, position, rule, nearness, heeds_condition, module };
            trial.run().map_err(|fault| {
                Diagnostic::new(format!("the rule `{}` {fault}", rule.text))
                    .note(format_args!("it is at {}", rule.line))
            })?;
        }
        Ok(())
    }
}

/// The testing of one rule.
struct Trial<'a> {
    rules: &'a RuleSet<'a>,
    position: usize,
    rule: &'static Rule,
    nearness: Nearness,
    heeds_condition: bool,
    /// Holds the values that stand for the names.
    module: Module,
}

impl Trial<'_> {
    /// The error is the end of a sentence about the rule.
    fn run(&mut self) -> Result<(), String> {
        self.refuse_impure()?;
        let typings = typings(&mut self.module, self.rule)
            .ok_or("has too many types to check; narrow its names with `where`")?;
        if typings.is_empty() {
            return Err("fits no type: its sides are never well typed and of one type".into());
        }
        if self.try_values(&typings)? {
            return Ok(());
        }
        // A condition may ask about uses or places, which the values here lack. A rule that is
        // right without its condition is right with it.
        if self.heeds_condition {
            self.heeds_condition = false;
            let unheeded = |fault| {
                format!("has a condition that holds for no value tried, and without it {fault}")
            };
            if self.try_values(&typings).map_err(unheeded)? {
                return Ok(());
            }
        }
        Err("was not checked: it fires for none of the values that were tried".into())
    }

    /// Returns whether the rule fires for any.
    fn try_values(&mut self, typings: &[Typing]) -> Result<bool, String> {
        let share = (SHARED_SAMPLES / typings.len()).clamp(4, 512);
        let asks_if_finite =
            self.functions().any(|it| matches!(it, BuiltinFn::IsNan | BuiltinFn::IsInf));
        let mut samples = Samples::new(self.rule);
        if asks_if_finite || self.nearness == Nearness::Exact {
            samples.add_infinity_and_nan();
        }
        let mut has_fired = false;
        for typing in typings {
            let types: Vec<Type> = typing.params.iter().map(|&it| self.module.ty(it)).collect();
            let is_scalar = types.iter().all(|ty| ty.is_scalar());
            let most = if is_scalar { SCALAR_COMBINATIONS.min(share * 256) } else { share };
            let mut all = samples.combinations(&self.module, &types, most);
            for _ in 0..if is_scalar { 512 } else { share } {
                all.push(samples.mixture(&self.module, &types));
            }
            for sample in all {
                has_fired |= self.compare(typing, sample)?;
            }
        }
        Ok(has_fired)
    }

    /// The builtin functions on both sides.
    fn functions(&self) -> impl Iterator<Item = BuiltinFn> + use<> {
        let terms = self.rule.pattern.subterms().into_iter().chain(self.rule.result.subterms());
        terms.filter_map(|term| match *term {
            Term::Apply(Operator::Builtin(function), _) => Some(function),
            _ => None,
        })
    }

    fn refuse_impure(&self) -> Result<(), String> {
        for function in self.functions() {
            if function.effects() != Effects::Pure || function.family().is_texture() {
                return Err(format!("cannot be checked: `{function}` needs a whole shader to run"));
            }
        }
        Ok(())
    }

    /// Returns whether the rule fires for these values of its names.
    fn compare(&mut self, typing: &Typing, sample: Vec<Datum>) -> Result<bool, String> {
        let given: Vec<(Value, Datum)> = typing.params.iter().copied().zip(sample).collect();
        let mut replanned = None;
        if self.heeds_condition || self.rule.names.iter().any(|name| name.is_constant()) {
            replanned = self.plan_with_constants(&given, typing.left.ty);
            if replanned.is_none() {
                return Ok(false);
            }
        }
        let sides = [&typing.left, replanned.as_ref().unwrap_or(&typing.right)];
        let by = |arithmetic: Arithmetic| {
            sides.map(|side| side.evaluate(&self.module, &given, arithmetic))
        };
        let [Some(left), Some(right)] = by(compute) else { return Ok(false) };
        if self.agrees(&left, &right) {
            return Ok(true);
        }
        if self.nearness == Nearness::WithinTolerance
            && let [Some(left), Some(right)] = by(compute_by_definition)
            && self.agrees(&left, &right)
        {
            return Ok(true);
        }
        let mut values = String::new();
        for (name, (param, datum)) in self.rule.names.iter().zip(&given) {
            values += &format!("{} = {}, ", name.text, self.spelt(self.module.ty(*param), datum));
        }
        let [left, right] = [left, right].map(|side| self.spelt(typing.left.ty, &side));
        let lead = if values.is_empty() { "" } else { "for " };
        Err(format!("is wrong: {lead}{values}the left side gives {left} and the right {right}"))
    }

    /// The right side as it is built when the `const` names have these values, if the rule fires.
    fn plan_with_constants(&mut self, given: &[(Value, Datum)], ty: Type) -> Option<Plan> {
        let (mut declared, mut constants) = (Vec::new(), Vec::new());
        for (name, (param, datum)) in self.rule.names.iter().zip(given) {
            let constant = self.module.intern_datum(self.module.ty(*param), datum)?;
            declared.push(if name.is_constant() { constant } else { *param });
            constants.push(constant);
        }
        // A condition may ask for a constant where `where` does not.
        let holds = |values| (self.rules.conditions)(self.position, &self.module, values);
        if self.heeds_condition && !holds(&declared) && !holds(&constants) {
            return None;
        }
        Plan::result(&mut self.module, self.rule, &declared, ty)
    }

    fn agrees(&self, left: &Datum, right: &Datum) -> bool {
        let agree = |(left, right): (Literal, Literal)| match self.nearness {
            Nearness::WithinTolerance => Verifier::new().agree(left, right),
            Nearness::Exact => left == right || left.as_number().is_nan(),
        };
        left.lanes().zip(right.lanes()).all(agree)
            && left.parts().iter().zip(right.parts()).all(|(left, right)| self.agrees(left, right))
    }

    fn spelt(&self, ty: Type, datum: &Datum) -> String {
        let scalars: Vec<_> = datum.flatten().iter().map(Literal::to_string).collect();
        if ty.is_scalar() {
            scalars.concat()
        } else {
            format!("{}({})", self.module.type_name(ty), scalars.join(", "))
        }
    }
}

/// The interpreter rounds some functions once. A GPU may as well take the steps by which WGSL defines
/// them, rounding each and overflowing sooner, so a rule is right if it holds either way.
fn compute_by_definition(op: Op, args: &[Datum], ty: Type) -> Option<Datum> {
    let binary =
        |operator, a: &Datum, b: &Datum| compute(Op::Binary(operator), &[a.clone(), b.clone()], ty);
    let length = |v: &Datum| {
        let square = compute(Op::Builtin(BuiltinFn::Dot), &[v.clone(), v.clone()], ty)?;
        compute(Op::Builtin(BuiltinFn::Sqrt), &[square], ty)
    };
    let Op::Builtin(function) = op else { return compute(op, args, ty) };
    match (function, args) {
        (BuiltinFn::Fma, [a, b, c]) => binary(BinaryOp::Add, &binary(BinaryOp::Mul, a, b)?, c),
        (BuiltinFn::Length, [v]) => length(v),
        (BuiltinFn::Distance, [a, b]) => length(&binary(BinaryOp::Sub, a, b)?),
        (BuiltinFn::Normalize, [v]) => binary(BinaryOp::Div, v, &length(v)?),
        _ => compute(op, args, ty),
    }
}
