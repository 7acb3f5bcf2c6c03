//! Working out the instructions of a term, and their types, before any is built.
//!
//! A rule whose result is ill-typed must not fire, and trying it must be no edit. So a term first
//! becomes a list of steps, in which what is constant is computed. Types are inferred by the IR's
//! own rules, with a zero of its type standing in for the result of a step.

use smallvec::SmallVec;

use super::sameness::is_same;
use super::short_circuit::ShortCircuit;
use super::table::{Number, Operator, Rule, Term};
use crate::arithmetic::Datum;
use crate::internals::Pattern;
use crate::ir::{
    BinaryOp, BuiltinFn, Effects, Inst, Lanes, Module, Op, Operand, Origin, Position, Scalar, Type,
    Typing, UnaryOp, Value,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Planned {
    Value(Value),
    Step(usize),
}

#[derive(PartialEq, Eq)]
struct Step {
    op: Op,
    operands: SmallVec<[Planned; 4]>,
    ty: Type,
}

/// What an instruction gives for these operands, where its result has this type.
pub type Arithmetic = fn(Op, &[Datum], Type) -> Option<Datum>;

pub struct Plan {
    steps: Vec<Step>,
    result: Planned,
    pub ty: Type,
    /// A branch that the pattern has matched. It must be flattened, and the rule matched again.
    pub in_the_way: Option<ShortCircuit>,
}

impl Plan {
    /// The right side of a rule, if it is well typed and has this type.
    pub fn result(module: &mut Module, rule: &Rule, bound: &[Value], ty: Type) -> Option<Self> {
        let planner = Planner { module, bound, is_pattern: false, steps: Vec::new() };
        planner.finish(&rule.result, Some(ty)).filter(|plan| plan.ty == ty)
    }

    /// What part of a pattern would match, where its names have these values.
    pub fn pattern(
        module: &mut Module,
        term: &Term,
        bound: &[Value],
        hint: Option<Type>,
    ) -> Option<Self> {
        Planner { module, bound, is_pattern: true, steps: Vec::new() }.finish(term, hint)
    }

    /// The constant that a term without names spells.
    pub fn constant(module: &mut Module, term: &Term, ty: Type) -> Option<Value> {
        match Self::pattern(module, term, &[], Some(ty))?.result {
            Planned::Value(constant) => Some(constant),
            Planned::Step(_) => None,
        }
    }

    pub fn is_pure(&self) -> bool {
        self.steps.iter().all(|step| step.op.effects() == Effects::Pure)
    }

    /// Whether it would only build again what computes a value already.
    pub fn is_same_as(&self, module: &Module, value: Value) -> bool {
        self.spells(module, self.result, value)
    }

    fn spells(&self, module: &Module, planned: Planned, value: Value) -> bool {
        let step = match planned {
            Planned::Value(own) => return is_same(module, own, value),
            Planned::Step(step) => &self.steps[step],
        };
        let Some(def) = module.def(value) else { return false };
        let mut pairs = step.operands.iter().zip(module.operands(def));
        (step.op, step.ty) == (module.op(def), module.ty(value))
            && step.operands.len() == module.operands(def).len()
            && pairs.all(|(&planned, &operand)| self.spells(module, planned, operand))
    }

    /// Builds the steps before an instruction, whose place in the shader they get.
    pub fn build(&self, module: &mut Module, before: Inst, origin: Origin) -> Value {
        let mut results = SmallVec::<[Value; 8]>::new();
        let value_of = |planned, results: &[Value]| match planned {
            Planned::Value(value) => value,
            Planned::Step(step) => results[step],
        };
        for step in &self.steps {
            let operands: SmallVec<[Value; 4]> =
                step.operands.iter().map(|&it| value_of(it, &results)).collect();
            let place = module.resolve(Position::Before(before));
            let inst = module.insert(place, step.op, &operands, Some(step.ty), origin);
            module.share_place(before, inst);
            results.extend(module.result(inst));
        }
        value_of(self.result, &results)
    }

    /// `given` has the values that are no constants, and `compute` takes each step.
    pub fn evaluate(
        &self,
        module: &Module,
        given: &[(Value, Datum)],
        compute: Arithmetic,
    ) -> Option<Datum> {
        let mut results = SmallVec::<[Datum; 4]>::new();
        let datum_of = |planned, results: &[Datum]| match planned {
            Planned::Step(step) => results.get(step).cloned(),
            Planned::Value(value) => match given.iter().find(|(own, _)| *own == value) {
                Some((_, datum)) => Some(datum.clone()),
                None => Datum::of_constant(module, value),
            },
        };
        for step in &self.steps {
            let args = step.operands.iter().map(|&it| datum_of(it, &results));
            let args = args.collect::<Option<SmallVec<[Datum; 4]>>>()?;
            results.push(match step.op {
                Op::Access => args[0].part(args[1].int().try_into().ok()?)?,
                op => compute(op, &args, step.ty)?,
            });
        }
        datum_of(self.result, &results)
    }
}

struct Planner<'a> {
    module: &'a mut Module,
    bound: &'a [Value],
    /// In a pattern, `splat` is always of a scalar and always a vector.
    is_pattern: bool,
    steps: Vec<Step>,
}

impl Planner<'_> {
    fn finish(mut self, term: &Term, hint: Option<Type>) -> Option<Plan> {
        let result = self.term(term, hint)?;
        Some(Plan { ty: self.ty(result), steps: self.steps, result, in_the_way: None })
    }

    fn ty(&self, planned: Planned) -> Type {
        match planned {
            Planned::Value(value) => self.module.ty(value),
            Planned::Step(step) => self.steps[step].ty,
        }
    }

    fn stand_in(&mut self, planned: Planned) -> Value {
        match planned {
            Planned::Value(value) => value,
            Planned::Step(step) => self.module.zero(self.steps[step].ty),
        }
    }

    /// `hint` is the type that an [open](Term::is_open) term takes.
    fn term(&mut self, term: &Term, hint: Option<Type>) -> Option<Planned> {
        match *term {
            Term::Name(name) => self.bound.get(name).copied().map(Planned::Value),
            Term::Number(number, suffix) => self.number(number, suffix, hint).map(Planned::Value),
            Term::Once(inner) => self.term(inner, hint),
            Term::Splat(inner) => {
                let inner = self.term(inner, scalar_type(hint))?;
                let lanes = hint.and_then(Type::as_lanes).map_or(1, |(_, lanes)| lanes);
                match (self.is_pattern, self.ty(inner).is_scalar(), lanes) {
                    (true, false, _) => None,
                    (true, true, 1) => self.widen(inner, 3),
                    _ => self.widen(inner, lanes),
                }
            }
            Term::Apply(operator, terms) => {
                let operands = self.operands(operator, terms, hint)?;
                let result = self.operation(operator, operands)?;
                operator.gives(self.ty(result)).then_some(result)
            }
        }
    }

    fn number(
        &mut self,
        number: Number,
        suffix: Option<Scalar>,
        hint: Option<Type>,
    ) -> Option<Value> {
        let shape = hint.unwrap_or(number.own_scalar().into());
        let ty = suffix.map_or(shape, |scalar| shape.with_scalar(scalar));
        let literal = number.held_by(ty.scalar()?)?;
        if literal.is_zero() {
            return Some(self.module.zero(ty));
        }
        let scalar = self.module.constant(literal);
        if ty.is_scalar() { Some(scalar) } else { self.module.composite(ty, &[scalar]) }
    }

    /// Plans the operands that have a type of their own, and then the others to suit them.
    fn operands(
        &mut self,
        operator: Operator,
        terms: &[Term],
        outer: Option<Type>,
    ) -> Option<SmallVec<[Planned; 4]>> {
        let mut known = SmallVec::<[Option<Planned>; 4]>::new();
        for term in terms {
            known.push(if term.is_open() { None } else { Some(self.term(term, None)?) });
        }
        for (index, term) in terms.iter().enumerate() {
            if known[index].is_none() {
                let hint = self.hint(operator, index, &known, outer);
                known[index] = Some(self.term(term, hint)?);
            }
        }
        known.into_iter().collect()
    }

    /// The type for an open operand, from the others and from the type wanted of the whole.
    fn hint(
        &mut self,
        operator: Operator,
        index: usize,
        known: &[Option<Planned>],
        outer: Option<Type>,
    ) -> Option<Type> {
        let other = known.iter().flatten().next().map(|&it| self.ty(it));
        match operator {
            Operator::Negate | Operator::Not | Operator::Complement => outer,
            Operator::Binary(binary) if binary.is_shift() => match index {
                0 => outer.or(other.map(|ty| ty.with_scalar(Scalar::I32))),
                _ => other.map(|ty| ty.with_scalar(Scalar::U32)),
            },
            Operator::Binary(binary) if binary.is_comparison() => other,
            Operator::Binary(BinaryOp::Mul) => scalar_type(other).or(outer),
            Operator::Binary(_) | Operator::Logical(_) => other.or(outer),
            Operator::Builtin(function) => self.hint_for_call(function, index, known, outer),
            Operator::Convert(scalar) => Some(scalar.into()),
            Operator::Construct(ty) => self.module.element_type(ty, 0),
            Operator::Vector(_) => scalar_type(other.or(outer)),
            Operator::Index if index == 1 => Some(Type::U32),
            Operator::Index | Operator::Bitcast(_) | Operator::Swizzle(_) => None,
        }
    }

    fn hint_for_call(
        &mut self,
        function: BuiltinFn,
        index: usize,
        known: &[Option<Planned>],
        outer: Option<Type>,
    ) -> Option<Type> {
        let signature = function.signature();
        let is_t = |index: usize| signature.params[index].1 == Pattern::T;
        let t_is_known = (0..known.len()).any(|index| is_t(index) && known[index].is_some());
        if is_t(index) && !t_is_known {
            return if signature.result == Pattern::T { outer } else { None };
        }
        let mut args = SmallVec::<[Operand; 4]>::new();
        for planned in known {
            args.push(planned.map_or(0.into(), |it| self.stand_in(it).into()));
        }
        *self.module.literal_types(function, &args).get(index)?
    }

    fn operation(
        &mut self,
        operator: Operator,
        mut operands: SmallVec<[Planned; 4]>,
    ) -> Option<Planned> {
        let first = self.ty(*operands.first()?);
        if operator.widens() {
            let lanes = |it| self.ty(it).as_lanes().map_or(1, |(_, lanes)| lanes);
            let widest = lanes(operands[0]).max(lanes(operands[1]));
            for operand in &mut operands {
                *operand = self.widen(*operand, widest)?;
            }
        }
        let is_cast_to = |ty: Type| {
            operands.len() == 1 && ty.scalar().is_some_and(|it| first.with_scalar(it) == ty)
        };
        let (op, declared) = match operator {
            Operator::Negate => (Op::Unary(UnaryOp::Neg), None),
            Operator::Not | Operator::Complement => (Op::Unary(UnaryOp::Not), None),
            Operator::Binary(binary) | Operator::Logical(binary) => (Op::Binary(binary), None),
            Operator::Builtin(function) => (Op::Builtin(function), None),
            Operator::Convert(scalar) => (Op::Convert, Some(first.with_scalar(scalar))),
            Operator::Construct(ty) if is_cast_to(ty) => (Op::Convert, Some(ty)),
            Operator::Construct(ty) => (Op::Construct, Some(ty)),
            Operator::Vector(lanes) => (Op::Construct, Some(Type::vector(first.scalar()?, lanes))),
            Operator::Bitcast(ty) => (Op::Bitcast, Some(ty)),
            Operator::Swizzle(_) if !first.is_vector() => return None,
            Operator::Swizzle(&[lane]) => {
                operands.push(Planned::Value(self.module.constant(u32::from(lane))));
                (Op::Access, None)
            }
            Operator::Swizzle(lanes) => (Op::Swizzle(Lanes::new(lanes)?), None),
            Operator::Index => (Op::Access, None),
        };
        if operands.len() == 1 && declared == Some(first) {
            return Some(operands[0]);
        }
        self.step(op, operands, declared)
    }

    /// A scalar as a vector of these lanes. Anything else stays as it is.
    fn widen(&mut self, planned: Planned, lanes: u32) -> Option<Planned> {
        match self.ty(planned).as_lanes() {
            Some((scalar, 1)) if lanes > 1 => {
                let operands = SmallVec::from_slice(&[planned]);
                self.step(Op::Construct, operands, Some(Type::vector(scalar, lanes)))
            }
            _ => Some(planned),
        }
    }

    fn step(
        &mut self,
        op: Op,
        operands: SmallVec<[Planned; 4]>,
        declared: Option<Type>,
    ) -> Option<Planned> {
        let values: SmallVec<[Value; 4]> = operands.iter().map(|&it| self.stand_in(it)).collect();
        let typing = Typing { module: self.module, operands: &values, declared, function: None };
        let ty = typing.infer(op).ok()?.intern(self.module)?;
        if operands.iter().all(|it| matches!(it, Planned::Value(_)))
            && let Some(constant) = self.module.fold(op, &values, ty)
        {
            // WGSL has no way to write infinity, and refuses a constant expression that gives it.
            return is_finite(self.module, constant).then_some(Planned::Value(constant));
        }
        let step = Step { op, operands, ty };
        let earlier = self.steps.iter().position(|earlier| *earlier == step);
        Some(Planned::Step(earlier.unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })))
    }
}

fn scalar_type(ty: Option<Type>) -> Option<Type> {
    ty?.scalar().map(Type::from)
}

fn is_finite(module: &Module, constant: Value) -> bool {
    if module.ty(constant).scalar().is_none() {
        return true;
    }
    let scalars = Datum::of_constant(module, constant).map_or_else(Vec::new, |it| it.flatten());
    scalars.iter().all(|scalar| scalar.as_number().is_finite())
}
