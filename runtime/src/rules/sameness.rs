//! Whether two values are one, as a repeated name asks.
//!
//! A shader that says `light.dir` twice has two instructions for each step of it. They are one value
//! if they do the same to the same operands, and nothing can have written what they read.

use std::iter::successors;

use crate::ir::{AddressSpace, Attributes, Effects, Inst, Module, Op, Value};

/// How many pairs of instructions are compared, and how far apart two loads of what can be written
/// may be. Past that, values count as different.
const MOST_STEPS: usize = 64;

#[inline]
pub fn declared_by_let(module: &Module, value: Value) -> Option<Value> {
    let def = module.def(value).filter(|&def| module.op(def) == Op::Let)?;
    module.operands(def).first().copied()
}

#[inline]
pub fn behind_lets(module: &Module, mut value: Value) -> Value {
    while let Some(inner) = declared_by_let(module, value) {
        value = inner;
    }
    value
}

#[inline]
pub fn is_same(module: &Module, a: Value, b: Value) -> bool {
    a == b || Comparison { module, steps: 0 }.values(a, b)
}

struct Comparison<'a> {
    module: &'a Module,
    steps: usize,
}

impl Comparison<'_> {
    fn values(&mut self, a: Value, b: Value) -> bool {
        let module = self.module;
        let (a, b) = (behind_lets(module, a), behind_lets(module, b));
        let (Some(first), Some(second)) = (module.def(a), module.def(b)) else {
            return module.unnamed_constant(a) == module.unnamed_constant(b);
        };
        if a == b {
            return true;
        }
        let op = module.op(first);
        let can_repeat = op == Op::Load || op.is_expression() && op.effects() == Effects::Pure;
        op == module.op(second)
            && can_repeat
            && module.ty(a) == module.ty(b)
            && self.operands(first, second)
            && module.attributes(a) == module.attributes(b)
            && (op != Op::Load || read_the_same(module, first, second))
    }

    fn operands(&mut self, first: Inst, second: Inst) -> bool {
        let (left, right) = (self.module.operands(first), self.module.operands(second));
        self.steps += 1;
        // Indices come last, and are where two paths into one variable differ.
        self.steps <= MOST_STEPS
            && left.len() == right.len()
            && left.iter().zip(right).rev().all(|(&a, &b)| a == b || self.values(a, b))
    }
}

/// Whether two loads from one address must give the same.
fn read_the_same(module: &Module, first: Inst, second: Inst) -> bool {
    let (variable, _) = module.access_path(module.operands(first)[0]);
    let Some(target) = module.target(variable) else { return false };
    let Attributes { volatile, coherent, aliased, precise, .. } = module.attributes(variable);
    // A parameter does not say which of those its buffer is.
    let is_unknown_buffer = target.space == AddressSpace::Storage && module.def(variable).is_none();
    if volatile || coherent || aliased || precise || is_unknown_buffer {
        return false;
    }
    !target.access.writes()
        || follows_without_a_write(module, first, second)
        || follows_without_a_write(module, second, first)
}

fn follows_without_a_write(module: &Module, earlier: Inst, later: Inst) -> bool {
    let step_back = |&inst: &Inst| match module.previous(inst) {
        Some(previous) if module.op(previous).effects() == Effects::Writes => None,
        Some(previous) => Some(previous),
        None => module.owner(module.block_of(inst)).filter(|&owner| module.op(owner) == Op::If),
    };
    successors(Some(later), step_back).take(MOST_STEPS).any(|inst| inst == earlier)
}
