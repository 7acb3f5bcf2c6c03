//! Recognising `for (var i = a; i < n; i += c)`.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::ir::{
    Binary, BinaryOp, Block, If, Inst, Literal, Load, Loop, Module, Op, Store, Unary, Value, Var,
};

/// The loops that count towards a bound, and so surely end.
///
/// ```
/// # use shaderpass_runtime::prelude::*;
/// let module: Module = "sir 1
///     fn count() {
///         %i: ptr<function, i32> = var 1i
///         loop {
///             %1: i32 = load %i
///             %2: bool = lt %1, 8i
///             if %2 { exit } else { break }
///             exit
///         } continuing {
///             %3: i32 = add %1, 3i
///             store %i, %3
///             exit
///         }
///         return
///     }".parse()?;
/// let loops = module.analysis::<CountedLoops>();
/// assert_eq!(loops.all()[0].trip_count(), Some(3));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct CountedLoops(Vec<CountedLoop>);

/// A loop that first tests a counter, which only its continuing block changes, by a constant and
/// without wrapping.
#[derive(Clone, Copy, Debug)]
pub struct CountedLoop {
    the_loop: Loop,
    counter: Var,
    test: If,
    comparison: Binary,
    change: Inst,
    step: i128,
    start: Option<i128>,
    constant_bound: Option<i128>,
}

#[diagnostic::do_not_recommend]
impl Analysis for CountedLoops {
    fn compute(module: &Module) -> Self {
        let mut counters = FxHashMap::default();
        let loops = module.loops().into_iter();
        let mut counted =
            Vec::from_iter(loops.filter_map(|it| recognise(module, it, &mut counters)));
        counted.sort_unstable_by_key(CountedLoop::inst);
        Self(counted)
    }
}

impl CountedLoops {
    /// Every counted loop, oldest first. As a reader makes them, that is outer before inner.
    pub fn all(&self) -> &[CountedLoop] {
        &self.0
    }

    /// What is known of a `loop`, if it is counted.
    pub fn get(&self, the_loop: Inst) -> Option<&CountedLoop> {
        self.0.get(self.0.binary_search_by_key(&the_loop, CountedLoop::inst).ok()?)
    }
}

impl CountedLoop {
    /// The `loop`.
    pub fn inst(&self) -> Inst {
        self.the_loop.inst
    }

    /// The variable. It is only ever loaded and stored.
    pub fn counter(&self) -> Var {
        self.counter
    }

    /// The `if` that leaves the loop. Only expressions come before it.
    pub fn test(&self) -> Inst {
        self.test.inst
    }

    /// The loop goes on while `counter operator bound`. It is `<`, `<=`, `>` or `>=`.
    pub fn operator(&self) -> BinaryOp {
        self.comparison.operator
    }

    /// What the counter is compared with. It may differ from one iteration to the next.
    pub fn bound(&self) -> Value {
        self.comparison.rhs
    }

    /// What each iteration adds to the counter.
    pub fn step(&self) -> i128 {
        self.step
    }

    /// The instruction that adds or subtracts the step.
    pub fn change(&self) -> Inst {
        self.change
    }

    /// The first value of the counter, if that is a known constant.
    pub fn start(&self) -> Option<i128> {
        self.start
    }

    /// How often the test lets the loop go on, if its start and its bound are constants. Another
    /// `break` or a `return` may end it sooner.
    pub fn trip_count(&self) -> Option<u64> {
        let distance = (self.constant_bound? - self.start?) * self.step.signum();
        let is_inclusive = matches!(self.operator(), BinaryOp::Le | BinaryOp::Ge);
        let distance = u64::try_from((distance + i128::from(is_inclusive)).max(0)).ok()?;
        Some(distance.div_ceil(u64::try_from(self.step.abs()).ok()?))
    }

    /// The instructions of one iteration as the module is now, without the test and the two
    /// terminators. Copies of them in a row do what the loop does. There are none if the loop has
    /// another `break` or a `continue`, or if its test does more than leave.
    pub fn iteration(&self, module: &Module) -> Option<Vec<Inst>> {
        let (Loop { inst: the_loop, body, continuing }, test) = (self.the_loop, self.test);
        let ends_plainly =
            |block| module.terminator(block).is_some_and(|it| module.op(it) == Op::Exit);
        let is_other_jump = |inst| match module.op(inst) {
            Op::Break if module.owner(module.block_of(inst)) == Some(test.inst) => false,
            Op::Break => module.break_target(inst) == Some(the_loop),
            Op::Continue => enclosing_loop(module, inst) == Some(the_loop),
            _ => false,
        };
        let only_tests = module.is_empty(test.then) || module.is_empty(test.otherwise);
        if !only_tests
            || !ends_plainly(body)
            || !ends_plainly(continuing)
            || module.walk(body).any(is_other_jump)
        {
            return None;
        }
        let insts = module.block_iter(body).chain(module.block_iter(continuing));
        Some(insts.filter(|&inst| inst != test.inst && module.op(inst) != Op::Exit).collect())
    }
}

/// The stores to a variable. It is worked out once, however many loops share the variable.
#[derive(Default)]
struct Stores {
    count: usize,
    /// For each loop with a store inside it: that store, if it is the only one.
    only_one_in: FxHashMap<Inst, Option<Store>>,
}

impl Stores {
    /// Gives `None` if a pointer to the variable is kept or passed on, so that more could write it.
    fn to(module: &Module, var: Value) -> Option<Self> {
        let mut stores = Self::default();
        for user in module.use_iter(var).filter(|user| module.op(user.inst) != Op::Load) {
            let store = module.view::<Store>(user.inst)?;
            stores.count += 1;
            for owner in module.owners(store.inst).filter(|&it| module.op(it) == Op::Loop) {
                let only = stores.only_one_in.entry(owner).or_insert(Some(store));
                // A loop that had several already has told those around it.
                if *only != Some(store) && only.take().is_none() {
                    break;
                }
            }
        }
        Some(stores)
    }
}

fn enclosing_loop(module: &Module, inst: Inst) -> Option<Inst> {
    module.owners(inst).find(|&owner| module.op(owner) == Op::Loop)
}

/// The `if` that a body starts with, and the comparison that must hold for it not to `break`.
fn first_test(module: &Module, body: Block) -> Option<(If, Binary)> {
    let first = module.block_iter(body).find(|&inst| !module.op(inst).is_expression())?;
    let test = module.view::<If>(first)?;
    let only_breaks =
        |block| module.block_iter(block).next().is_some_and(|it| module.op(it) == Op::Break);
    let condition = match module.def_as::<Unary>(test.condition) {
        Some(not) if only_breaks(test.then) => not.operand,
        _ if only_breaks(test.otherwise) => test.condition,
        _ => return None,
    };
    Some((test, module.def_as(condition)?))
}

fn recognise(
    module: &Module,
    the_loop: Loop,
    counters: &mut FxHashMap<Value, Option<Stores>>,
) -> Option<CountedLoop> {
    let (test, comparison) = first_test(module, the_loop.body)?;
    let read = module.def_as::<Load>(comparison.lhs)?;
    let counter = module.def_as::<Var>(read.pointer)?;
    if module.block_of(read.inst) != the_loop.body
        || module.block_of(counter.inst) == the_loop.body
        || module.is_global(counter.result)
    {
        return None;
    }

    let stores = counters
        .entry(counter.result)
        .or_insert_with(|| Stores::to(module, counter.result))
        .as_ref()?;
    let update = (*stores.only_one_in.get(&the_loop.inst)?)?;
    let change = module.def_as::<Binary>(update.value)?;
    let old = module.def_as::<Load>(change.lhs)?;
    if module.block_of(update.inst) != the_loop.continuing
        || old.pointer != counter.result
        || module.owner(module.block_of(old.inst)) != Some(the_loop.inst)
    {
        return None;
    }
    let step = match (change.operator, module.as_literal(change.rhs)?.as_int()?) {
        (BinaryOp::Add, amount) => amount,
        (BinaryOp::Sub, amount) => -amount,
        _ => return None,
    };

    // The furthest that a step can take the counter past the bound must not wrap.
    let overshoot = match comparison.operator {
        BinaryOp::Lt if step > 0 => step - 1,
        BinaryOp::Gt if step < 0 => step + 1,
        BinaryOp::Le if step > 0 => step,
        BinaryOp::Ge if step < 0 => step,
        _ => return None,
    };
    let bound = module.as_literal(comparison.rhs);
    let constant_bound = bound.and_then(Literal::as_int);
    if overshoot != 0 {
        Literal::int(bound?.scalar(), constant_bound? + overshoot)?;
    }
    let start = first_value(module, the_loop.inst, counter, stores);
    Some(CountedLoop {
        the_loop,
        counter,
        test,
        comparison,
        change: change.inst,
        step,
        start,
        constant_bound,
    })
}

fn first_value(module: &Module, the_loop: Inst, counter: Var, stores: &Stores) -> Option<i128> {
    let number = |value| module.as_literal(value)?.as_int();
    let initial = || counter.initializer.map_or(Some(0), number);
    let earlier = successors(module.previous(the_loop), |&inst| module.previous(inst));
    for inst in earlier.take_while(|&inst| !module.op(inst).is_control()) {
        match module.view::<Store>(inst) {
            Some(store) if store.pointer == counter.result => return number(store.value),
            _ if inst == counter.inst => return initial(),
            _ => {}
        }
    }
    // Inside another loop than its `var`, it would go on from where it stopped the last time.
    let is_fresh = enclosing_loop(module, the_loop) == enclosing_loop(module, counter.inst);
    if stores.count == 1 && is_fresh { initial() } else { None }
}
