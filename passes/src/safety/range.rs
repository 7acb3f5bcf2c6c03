//! What can be proved about the size of an integer.

use std::iter::{once, successors};

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass::prelude::*;

/// How many operators are looked through.
const DEPTH: u32 = 4;

/// Upper bounds on integers that are known not to be negative.
pub struct Ranges {
    /// The loads of loop counters.
    counters: FxHashMap<Value, i128>,
}

#[diagnostic::do_not_recommend]
impl Analysis for Ranges {
    fn compute(module: &Module) -> Self {
        let number = |value| module.as_literal(value)?.as_int();
        let loops = module.analysis::<CountedLoops>();
        let mut by_counter = FxHashMap::<_, Vec<_>>::default();
        for each in loops.all().iter().filter(|each| each.step() > 0) {
            by_counter.entry(each.counter().result).or_default().push(each);
        }
        let mut counters = FxHashMap::default();
        for (counter, loops) in by_counter {
            let users = module.uses(counter);
            let stores = users.iter().filter(|user| module.op(user.inst) == Op::Store).count();
            let starts_unsigned = module
                .ty(loops[0].bound())
                .scalar()
                .is_some_and(Scalar::is_unsigned)
                || stores == 1
                    && loops[0].counter().initializer.is_none_or(|start| number(start) >= Some(0));
            if !starts_unsigned {
                continue;
            }
            let mut highest_in = FxHashMap::default();
            let mut untested = FxHashSet::default();
            for each in loops {
                let Some(bound) = number(each.bound()) else { continue };
                let highest = bound - i128::from(each.operator() == BinaryOp::Lt);
                highest_in.insert(module.block_of(each.test()), highest);
                untested.extend(successors(Some(each.test()), |&inst| module.previous(inst)));
            }
            for read in users.into_iter().filter_map(|user| module.view::<Load>(user.inst)) {
                let mut around = once(read.inst).chain(module.owners(read.inst));
                if !untested.contains(&read.inst)
                    && let Some(&highest) =
                        around.find_map(|it| highest_in.get(&module.block_of(it)))
                {
                    counters.insert(read.result, highest);
                }
            }
        }
        Self { counters }
    }
}

impl Ranges {
    /// Whether every lane of a value is surely at least 0 and below `limit`.
    pub fn is_below(&self, b: &Builder<'_>, value: Value, limit: u32) -> bool {
        b.read(|module| self.highest(module, value, DEPTH))
            .is_some_and(|highest| highest < limit.into())
    }

    fn highest(&self, module: &Module, value: Value, depth: u32) -> Option<i128> {
        if let Some(literal) = module.as_literal(value) {
            return literal.as_int().filter(|&it| it >= 0);
        }
        if module.is_constant(value) {
            let higher = |highest: i128, lane: Literal| {
                Some(highest.max(lane.as_int().filter(|&it| it >= 0)?))
            };
            return module.constant_lanes(value)?.into_iter().try_fold(0, higher);
        }
        if let Some(&highest) = self.counters.get(&value) {
            return Some(highest);
        }
        let (def, depth, scalar) =
            (module.def(value)?, depth.checked_sub(1)?, module.ty(value).scalar()?);
        let operands = module.operands(def);
        let side = |index: usize| self.highest(module, *operands.get(index)?, depth);
        let lower = || side(0).into_iter().chain(side(1)).min();
        let highest = match module.op(def) {
            Op::Let => side(0),
            Op::Convert if module.ty(operands[0]).scalar()?.is_integer() => side(0),
            Op::Binary(BinaryOp::BitAnd) => lower(),
            Op::Builtin(BuiltinFn::Min) if scalar.is_unsigned() => lower(),
            Op::Binary(BinaryOp::Rem) if scalar.is_unsigned() => {
                side(1).map(|divisor| (divisor - 1).max(0))
            }
            Op::Binary(BinaryOp::Add) => side(0)?.checked_add(side(1)?),
            Op::Binary(BinaryOp::Mul) => side(0)?.checked_mul(side(1)?),
            _ => None,
        };
        highest.filter(|&highest| scalar.is_integer() && Literal::int(scalar, highest).is_some())
    }
}
