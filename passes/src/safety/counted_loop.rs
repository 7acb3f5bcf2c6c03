//! Recognising `for (var i = a; i < n; i += c)`.

use shaderpass::prelude::*;

/// A loop that tests a counter first, and that only its continuing block changes, by a constant.
pub struct CountedLoop {
    /// The variable.
    pub counter: Var,
    /// The `if` that leaves the loop.
    pub test: Inst,
    /// The loop goes on while `counter operator bound`.
    pub operator: BinaryOp,
    pub bound: Value,
    pub step: i128,
    /// The instruction that adds the step.
    pub change: Inst,
}

impl CountedLoop {
    /// The loops that surely end.
    pub fn all(module: &Module) -> Vec<Self> {
        module.loops().into_iter().filter_map(|each| Self::of(module, each)).collect()
    }

    pub fn of(module: &Module, the_loop: Loop) -> Option<Self> {
        let is_in_loop = |inst| module.owners(inst).any(|owner| owner == the_loop.inst);
        let first = module.walk(the_loop.body).find(|&inst| !module.op(inst).is_expression())?;
        let test = module.view::<If>(first)?;
        let only_breaks =
            |block| module.walk(block).next().is_some_and(|inst| module.op(inst) == Op::Break);
        let condition = match module.def_as::<Unary>(test.condition) {
            Some(not) if only_breaks(test.then) => not.operand,
            _ if only_breaks(test.otherwise) => test.condition,
            _ => return None,
        };
        let Binary { operator, lhs, rhs: bound, .. } = module.def_as(condition)?;
        let read = module
            .def_as::<Load>(lhs)
            .filter(|read| module.block_of(read.inst) == the_loop.body)?;
        let counter =
            module.def_as::<Var>(read.pointer).filter(|var| !module.is_global(var.result))?;

        // A pointer to the counter could be kept, so no use anywhere may be other than these.
        let mut update = None;
        for Use { inst, .. } in module.uses(counter.result) {
            match module.view::<Store>(inst) {
                Some(_) if !is_in_loop(inst) => {}
                Some(store) if update.is_none() && module.block_of(inst) == the_loop.continuing => {
                    update = Some(store)
                }
                None if module.op(inst) == Op::Load => {}
                _ => return None,
            }
        }
        let change = module.def_as::<Binary>(update?.value)?;
        module
            .def_as::<Load>(change.lhs)
            .filter(|old| old.pointer == counter.result && is_in_loop(old.inst))?;
        let step = match (change.operator, module.as_literal(change.rhs)?.as_int()?) {
            (BinaryOp::Add, amount) => amount,
            (BinaryOp::Sub, amount) => -amount,
            _ => return None,
        };
        // The furthest that a step can take the counter past the bound must not wrap.
        let overshoot = match operator {
            BinaryOp::Lt if step > 0 => step - 1,
            BinaryOp::Gt if step < 0 => step + 1,
            BinaryOp::Le if step > 0 => step,
            BinaryOp::Ge if step < 0 => step,
            _ => return None,
        };
        let fits = |limit: Literal| Literal::int(limit.scalar(), limit.as_int()? + overshoot);
        let ends = overshoot == 0 || module.as_literal(bound).and_then(fits).is_some();
        (ends && module.block_of(counter.inst) != the_loop.body).then_some(Self {
            counter,
            test: first,
            operator,
            bound,
            step,
            change: change.inst,
        })
    }
}
