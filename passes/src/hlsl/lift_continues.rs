use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use shaderpass::prelude::*;

/// Leaves `continue` only where C's statement of that name does the job, on every driver.
///
/// One inside a `switch` sets a flag and breaks, since drivers get it wrong. And C has no
/// continuing block, only the step of a `for`. So in a loop whose continuing block does more than
/// step a variable, the part of the body that can continue moves into a loop that runs once, and
/// each `continue` breaks from that. The continuing block can then simply follow the body.
#[pass(allows(any))]
pub fn lift_continues(module: &mut Module) {
    if !module.has_op(|op| op == Op::Continue) {
        return;
    }
    // By the loop or the switch that each is directly in.
    let mut continues = BTreeMap::<Inst, Vec<Inst>>::new();
    for inst in module.find_where(|module, inst| module.op(inst) == Op::Continue) {
        if let Some(left) = module.break_target(inst) {
            continues.entry(left).or_default().push(inst);
        }
    }

    // Inner switches first, since each hands a `continue` on to what is around it.
    for switch in module.find_where(|module, inst| module.op(inst) == Op::Switch).into_iter().rev()
    {
        let Some(inside) = continues.remove(&switch) else { continue };
        let blocks = remove_terminators(module, &inside);
        let lifted = module.leave(switch, &blocks, "continues", Some(Op::Continue));
        if let Some(left) = module.break_target(switch) {
            continues.entry(left).or_default().extend(lifted);
        }
    }
    for (the_loop, continues) in continues {
        if let Some(the_loop) = module.view(the_loop).filter(|&each| !only_steps(module, each)) {
            run_once(module, the_loop, &continues);
        }
    }
}

fn replace_terminator(module: &mut Module, old: Inst, new: Op) -> Inst {
    let block = module.block_of(old);
    module.remove(old);
    module.at_end(block).emit(new, &[], None)
}

/// Returns the blocks that they ended.
fn remove_terminators(module: &mut Module, terminators: &[Inst]) -> Vec<Block> {
    let blocks = terminators.iter().map(|&inst| module.block_of(inst)).collect();
    for &inst in terminators {
        module.remove(inst);
    }
    blocks
}

/// Whether the continuing block is empty, or no more than `i += 1` on an outer variable.
fn only_steps(module: &Module, Loop { body, continuing, .. }: Loop) -> bool {
    let is_temporary = |value| {
        module.use_count(value) == 1 && module.name(value).is_none() && !module.is_precise(value)
    };
    let steps = || {
        let [load, change, store, exit] = module.insts(continuing)[..] else { return None };
        let (load, change) = (module.view::<Load>(load)?, module.view::<Binary>(change)?);
        let (store, var) = (module.view::<Store>(store)?, module.def_as::<Var>(load.pointer)?);
        let is_local = module.target(var.result)?.space == AddressSpace::Function;
        Some(
            (change.lhs, store.value, store.pointer) == (load.result, change.result, var.result)
                && module.is_constant(change.rhs)
                && is_temporary(load.result)
                && is_temporary(change.result)
                && is_local
                && module.block_of(var.inst) != body
                && module.op(exit) == Op::Exit,
        )
    };
    module.is_empty(continuing) || steps() == Some(true)
}

fn run_once(module: &mut Module, Loop { body, .. }: Loop, continues: &[Inst]) {
    let statement = |&inst: &Inst| {
        [inst].into_iter().chain(module.owners(inst)).find(|&it| module.block_of(it) == body)
    };
    let can_continue = FxHashSet::from_iter(continues.iter().filter_map(statement));
    // The continuing block uses no value from here on, so these can leave its scope.
    let moved: Vec<_> =
        module.insts(body).into_iter().skip_while(|it| !can_continue.contains(it)).collect();
    if let [only] = moved[..] {
        replace_terminator(module, only, Op::Exit);
        return;
    }
    let once = module.before(moved[0]).emit(Op::Loop, &[], None);
    let [inner, between] = module.blocks(once)[..] else { return };
    for inst in moved {
        module.move_to(inst, Position::End(inner));
    }
    for block in [body, between] {
        module.at_end(block).emit(Op::Exit, &[], None);
    }

    let is_break =
        |&inst: &Inst| module.op(inst) == Op::Break && module.break_target(inst) == Some(once);
    let breaks: Vec<_> = module.walk(inner).filter(is_break).collect();
    let blocks = remove_terminators(module, &breaks);
    module.leave(once, &blocks, "breaks", Some(Op::Break));
    let end = module.terminator(inner).filter(|&end| module.op(end) == Op::Exit);
    for inst in continues.iter().copied().chain(end) {
        replace_terminator(module, inst, Op::Break);
    }
}
