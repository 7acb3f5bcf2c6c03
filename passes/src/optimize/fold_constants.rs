use std::iter::successors;

use shaderpass::prelude::*;

use super::identities::simplify;
use super::interface::{is_mention, keeping_interface};

/// Computes the expressions of constants, and takes the branches that constants decide.
///
/// It uses the interpreter's arithmetic, and leaves a result that would be infinite or no number
/// for the GPU. It also looks through `let`, takes parts straight from what they were put together
/// from, and drops an operand that changes nothing, as in `x * 1.0`. A `precise` instruction stays
/// as it is.
#[pass(allows(any))]
pub fn fold_constants(module: &mut Module) {
    keeping_interface(module, |module| {
        for inst in module.find_all::<Inst>() {
            // `promote_initializers` has put a struct or an array in a `let` on purpose.
            let is_promotion = module.op(inst) == Op::Let && module.function_of(inst).is_none();
            if !module.is_removed(inst) && !is_promotion && !is_mention(module, inst) {
                if module.result(inst).is_some() {
                    fold(module, inst);
                } else {
                    decide(module, inst);
                }
            }
        }
    });
}

fn is_finite(module: &Module, constant: Value) -> bool {
    match module.as_constant(constant) {
        Some(Constant::Literal(literal)) => literal.as_number().is_finite(),
        Some(Constant::Splat(all)) => is_finite(module, all),
        Some(Constant::Composite(each)) => each.into_iter().all(|part| is_finite(module, part)),
        _ => true,
    }
}

fn fold(module: &mut Module, inst: Inst) -> Option<()> {
    let old = module.result(inst)?;
    if !module.op(inst).is_expression() || module.is_precise(old) {
        return None;
    }
    let (ty, computes) =
        (module.ty(old), !matches!(module.op(inst), Op::Access | Op::Construct | Op::Let));
    let constant = module.evaluate(inst).filter(|&it| !computes || is_finite(module, it));
    let new = constant.or_else(|| simplify(&module.before(inst), inst, ty))?;
    module.substitute(old, new);
    if !module.is_global(new) {
        module.move_name(old, new);
    }
    module.remove_if_unused(old);
    Some(())
}

fn decide(module: &mut Module, inst: Inst) -> Option<()> {
    let value = module.as_literal(*module.operands(inst).first()?)?;
    let (block, blocks) = (module.block_of(inst), module.blocks(inst));
    match module.op(inst) {
        Op::If => splice(module, inst, blocks[usize::from(value.is_zero())]),
        Op::Switch => {
            let selects = |&&case: &&Block| {
                module.case_selectors(case).iter().any(|&it| module.as_literal(it) == Some(value))
            };
            let &case = blocks
                .iter()
                .find(selects)
                .or(blocks.iter().find(|&&it| module.is_default_case(it)))?;
            let leaves_early = |jump| {
                module.op(jump) == Op::Break
                    && module.block_of(jump) != case
                    && module.break_target(jump) == Some(inst)
            };
            if !module.walk(case).any(leaves_early) {
                return splice(module, inst, case);
            }
            let selector = module.operands(inst)[0];
            if blocks.len() == 1 {
                return None;
            }
            let alone = module.before(inst).emit(Op::Switch, &[selector], None);
            let only = module.add_case(alone, &[], true);
            for each in module.insts(case) {
                module.move_to(each, Position::End(only));
            }
            module.remove(inst);
            Some(())
        }
        Op::BreakIf if value.is_zero() => {
            module.remove(inst);
            module.at_end(block).emit(Op::Exit, &[], None);
            Some(())
        }
        _ => None,
    }
}

/// Puts the contents of one of an instruction's blocks in its place.
fn splice(module: &mut Module, inst: Inst, taken: Block) -> Option<()> {
    let (outer, end) = (module.block_of(inst), module.terminator(taken)?);
    let goes_on =
        module.op(end) == Op::Exit || (module.op(end), module.op(inst)) == (Op::Break, Op::Switch);
    if !goes_on {
        let skipped: Vec<_> = successors(module.next(inst), |&it| module.next(it)).collect();
        // The continuing block of a loop may use what its body would skip.
        let is_in_loop = module.owner(outer).is_some_and(|owner| module.op(owner) == Op::Loop);
        let continuing = if is_in_loop { module.next_block(outer) } else { None };
        let is_skipped = |&it: &Value| module.def(it).is_some_and(|def| skipped.contains(&def));
        if continuing
            .is_some_and(|it| module.walk(it).flat_map(|it| module.operands(it)).any(is_skipped))
        {
            return None;
        }
        for each in skipped {
            module.remove(each);
        }
    }
    for each in module.insts(taken).into_iter().filter(|&each| each != end) {
        module.move_to(each, Position::Before(inst));
    }
    if !goes_on {
        module.move_to(end, Position::End(outer));
    }
    module.remove(inst);
    Some(())
}
