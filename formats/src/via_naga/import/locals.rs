//! Putting declarations back where the author had them.
//!
//! naga moves every variable to the top of its function, and leaves a store where it was declared.

use shaderpass_runtime::prelude::*;

/// How many instructions are searched for the author's place, so that the whole stays linear.
const LOOK_BACK: usize = 64;

/// Moves each declaration down to its first use, and makes a first store its initializer.
pub fn sink(module: &mut Module, declarations: &[Value]) {
    let dominance = module.analysis::<Dominance>();
    // Each target is chosen before anything moves, while the analysis still holds.
    let targets: Vec<_> = declarations
        .iter()
        .filter_map(|&value| Some((value, target(module, &dominance, value)?)))
        .collect();
    let mut first_stores = Vec::new();
    for (value, anchor) in targets {
        let Some(declaration) = module.def(value) else { continue };
        if stores_to(module, anchor, value) && module.operands(declaration).is_empty() {
            module.move_to(declaration, Position::Before(anchor));
            first_stores.push((declaration, anchor));
        } else {
            module
                .move_to(declaration, Position::Before(authors_place(module, declaration, anchor)));
        }
    }
    for (var, store) in first_stores {
        module.push_operand(var, module.operands(store)[1]);
        module.move_to(var, Position::Before(store));
        module.remove(store);
    }
}

/// The instruction that a declaration can go in front of.
fn target(module: &Module, dominance: &Dominance, value: Value) -> Option<Inst> {
    // Instructions were made in program order, so their ids are in it.
    let users: Vec<_> = module.uses(value).into_iter().map(|user| user.inst).collect();
    let (mut anchor, last) = (*users.iter().min()?, *users.iter().max()?);
    let outward = |inst: Inst| module.owner(module.block_of(inst));
    while !(anchor == last || dominance.encloses(anchor, last) || dominance.dominates(anchor, last))
    {
        anchor = outward(anchor)?;
    }
    let declared = module.name(value).and(text_span(module, module.def(value)?));
    let begins_later = |owner: &Inst| {
        declared
            .zip(text_span(module, *owner))
            .is_some_and(|(declared, owner)| owner.0 >= declared.1)
    };
    while let Some(owner) = outward(anchor).filter(begins_later) {
        anchor = owner;
    }
    // A variable is set anew each time control reaches it. In a loop that must make no difference.
    let inside = users.iter().filter(|&&user| dominance.encloses(anchor, user)).count();
    if module.def_as::<Var>(value).is_some() && !overwrites(module, anchor, value, inside) {
        let owners = std::iter::successors(outward(anchor), |&owner| outward(owner));
        anchor = owners.filter(|&owner| module.op(owner) == Op::Loop).last().unwrap_or(anchor);
    }
    Some(anchor)
}

fn stores_to(module: &Module, inst: Inst, var: Value) -> bool {
    module.view::<Store>(inst).is_some_and(|store| store.pointer == var)
}

/// Whether an instruction sets all of a variable without reading it. `inside` counts the uses in
/// its blocks.
fn overwrites(module: &Module, inst: Inst, var: Value, inside: usize) -> bool {
    let ends_in_store = |block| {
        module
            .terminator(block)
            .and_then(|end| module.previous(end))
            .is_some_and(|last| stores_to(module, last, var))
    };
    match module.view::<If>(inst) {
        Some(branch) => {
            inside == 2 && ends_in_store(branch.then) && ends_in_store(branch.otherwise)
        }
        None => stores_to(module, inst, var),
    }
}

/// The first of the instructions up to `anchor` that the author wrote after a declaration.
fn authors_place(module: &Module, declaration: Inst, anchor: Inst) -> Inst {
    let Some((_, end)) = text_span(module, declaration) else { return anchor };
    let earlier = std::iter::successors(module.previous(anchor), |&inst| module.previous(inst))
        .take(LOOK_BACK);
    let is_later = |&inst: &Inst| {
        text_span(module, inst).is_some_and(|(start, _)| start >= end)
            && module
                .result(inst)
                .is_none_or(|result| !module.operands(declaration).contains(&result))
    };
    earlier.take_while(is_later).last().unwrap_or(anchor)
}

fn text_span(module: &Module, inst: Inst) -> Option<(u32, u32)> {
    match (module.source()?.contents(), module.origin(inst)) {
        (Some(_), Origin::Shader { start, end }) => Some((start, end)),
        _ => None,
    }
}
