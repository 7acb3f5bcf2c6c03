//! Finding the code that a pass changed, and saying what the runs did not show of it.
//!
//! A change is placed where new code meets old: at an operand that is now another value, or at an
//! instruction with effects that came or went. The expressions that a pass builds or drops on the
//! way count through those places.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use crate::analysis::OutputSlice;
use crate::eval::seeds::hash;
use crate::ir::{Effects, Function, Id, If, Inst, Module, Op, Table, Value};

/// Two modules that are not one another's copies have changes only if they differ in no more
/// instructions than this. Beyond it, they are two shaders.
const MOST_UNRELATED: usize = 64;

/// One of the two modules, and its position wherever there is something of each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before = 0,
    After = 1,
}

/// One place where the modules differ, and what the runs have shown of it.
pub struct Change {
    pub side: Side,
    pub inst: Inst,
    /// The operand, where no more than that is different.
    pub operand: Option<usize>,
    pub can_reach_output: bool,
    pub has_run: bool,
    /// The best way to an output in any run.
    pub flow: Flow,
    /// The hashes of the different values that it had while that way was open.
    pub witnesses: Vec<u64>,
}

pub struct Changes {
    pub all: Vec<Change>,
    /// Whether one module is an edited copy of the other, so that all of these are real.
    pub is_exact: bool,
}

type Site = (Side, Inst, Option<usize>);

impl Changes {
    pub fn between(before: &Module, after: &Module) -> Self {
        let is_exact = is_edited_copy(before, after);
        let sites = if is_exact { edits(before, after) } else { unequal_middles(before, after) };
        let change = |(side, inst, operand): Site| Change {
            side,
            inst,
            operand,
            can_reach_output: [before, after][side as usize]
                .analysis::<OutputSlice>()
                .contains(inst),
            has_run: false,
            flow: Flow::NONE,
            witnesses: Vec::new(),
        };
        Self { all: sites.into_iter().map(change).collect(), is_exact }
    }

    /// Whether any change reached an output in some run.
    pub fn any_was_seen(&self) -> bool {
        self.all.iter().any(|change| change.flow.gets_through())
    }

    /// A reason for the changes that never ran, and one for those that reached no output.
    pub fn gaps(&self, modules: [&Module; 2]) -> Vec<String> {
        let mut reasons = Vec::new();
        for (has_run, what) in [(false, "never ran"), (true, "never reached an output")] {
            let mut unseen =
                self.all.iter().filter(|it| it.has_run == has_run && !it.flow.gets_through());
            let Some(first) = unseen.next() else { continue };
            let (count, all) = (1 + unseen.count(), self.all.len());
            let example = first.describe(modules[first.side as usize]);
            let which = if count == 1 { example } else { format!("such as {example}") };
            reasons.push(if count == all {
                format!("the changed code {what} ({which})")
            } else {
                format!("{count} of the {all} changes {what} ({which})")
            });
        }
        reasons
    }
}

impl Change {
    fn describe(&self, module: &Module) -> String {
        let operand = self.operand.and_then(|index| module.def(module.operands(self.inst)[index]));
        let inst = operand.filter(|&it| module.op(it).is_expression()).unwrap_or(self.inst);
        let op = module.op(inst).name();
        match (module.place(inst), module.function_of(self.inst)) {
            (Some(place), _) => format!("the `{op}` at {place}"),
            (None, Some(function)) => format!("a `{op}` in `{}`", module.function_name(function)),
            (None, None) => format!("a `{op}`"),
        }
    }
}

/// Whether the ids of `before` mean the same in `after`.
fn is_edited_copy(before: &Module, after: &Module) -> bool {
    let has_same_op = |inst| after.insts.get(inst).is_some_and(|it| it.op == before.op(inst));
    before.source.as_ref().map(Arc::as_ptr) == after.source.as_ref().map(Arc::as_ptr)
        && before.functions.len() <= after.functions.len()
        && before.insts.ids().all(has_same_op)
}

fn instructions(module: &Module, function: Function) -> impl Iterator<Item = Inst> {
    module.walk(module.body(function))
}

fn edits(before: &Module, after: &Module) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut positions = Table::<Inst, usize>::new();
    for function in before.function_iter() {
        for (position, inst) in instructions(before, function).enumerate() {
            positions[inst] = position;
            // What leaves with its function is the concern of the calls.
            if after.is_removed(inst)
                && !after.functions[function].removed
                && is_loss(before, after, inst)
            {
                sites.push((Side::Before, inst, None));
            }
        }
    }
    let is_new = |inst: Inst| inst.index() >= before.insts.len();
    for function in after.function_iter() {
        let mut last_position = 0;
        for inst in instructions(after, function) {
            if is_new(inst) {
                let is_unused = after.result(inst).is_some_and(|it| after.use_count(it) == 0);
                if acts(after, inst, is_new) || is_unused && after.op(inst).is_expression() {
                    sites.push((Side::After, inst, None));
                }
                continue;
            }
            let has_moved =
                before.block_of(inst) != after.block_of(inst) || positions[inst] < last_position;
            last_position = positions[inst];
            let (old, new) = (before.operands(inst), after.operands(inst));
            let mut differing = (0..old.len()).filter(|&index| new.get(index) != Some(&old[index]));
            match (differing.next(), differing.next()) {
                (Some(index), None) if !has_moved => sites.push((Side::Before, inst, Some(index))),
                (None, _)
                    if old.len() == new.len() && !(has_moved && can_tell_place(before, inst)) => {}
                _ => sites.push((Side::Before, inst, None)),
            }
        }
    }
    sites
}

/// Whether it can matter where an instruction stands.
fn can_tell_place(module: &Module, inst: Inst) -> bool {
    let op = module.op(inst);
    op != Op::Exit && (op == Op::Var || op.effects() != Effects::Pure)
}

/// Whether an instruction that came or went does something of its own. A variable without a first
/// value does not, and nor does the plain end of a block or a function that came or went with it.
fn acts(module: &Module, inst: Inst, came_or_went: impl Fn(Inst) -> bool) -> bool {
    let op = module.op(inst);
    match op {
        Op::Exit | Op::Loop | Op::Unreachable => false,
        _ if !module.operands(inst).is_empty() => !op.is_expression(),
        Op::Var => false,
        _ if op.is_terminator() => {
            module.owner(module.block_of(inst)).is_some_and(|it| !came_or_went(it))
        }
        _ => !op.is_expression(),
    }
}

/// Whether removing an instruction could change a result. Removing dead code needs no run.
fn is_loss(before: &Module, after: &Module, inst: Inst) -> bool {
    let is_never_taken = |inside: Inst| {
        let block = before.block_of(inside);
        let Some(test) = before.owner(block).and_then(|it| before.view::<If>(it)) else {
            return false;
        };
        let condition = before.as_literal(test.condition).and_then(|it| it.as_bool());
        condition == Some(block == test.otherwise)
    };
    acts(before, inst, |owner| after.is_removed(owner))
        && before.analysis::<OutputSlice>().contains(inst)
        && !std::iter::once(inst).chain(before.owners(inst)).any(is_never_taken)
}

/// In functions of the same name: what lies between the longest equal beginning and end.
fn unequal_middles(before: &Module, after: &Module) -> Vec<Site> {
    let by_name: FxHashMap<_, _> =
        after.function_iter().map(|it| (after.function_name(it), it)).collect();
    let mut sites = Vec::new();
    for function in before.function_iter() {
        let Some(&namesake) = by_name.get(before.function_name(function)) else { continue };
        let [old, new] = [(before, function), (after, namesake)].map(|(module, function)| {
            Vec::from_iter(instructions(module, function).map(|inst| (inst, outline(module, inst))))
        });
        let are_alike = |(a, b): &(&(Inst, u64), &(Inst, u64))| a.1 == b.1;
        let start = old.iter().zip(&new).take_while(are_alike).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(are_alike).count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        if old.len() == new.len() {
            sites.extend(unequal_pairs(before, old, new).map(|inst| (Side::Before, inst, None)));
        } else {
            let (side, middle) =
                if old.is_empty() { (Side::After, new) } else { (Side::Before, old) };
            sites.extend(middle.iter().map(|&(inst, _)| (side, inst, None)));
        }
    }
    if sites.len() > MOST_UNRELATED {
        sites.clear();
    }
    sites
}

/// The old instructions that are unlike their partners, other than through an operand that is.
fn unequal_pairs(
    before: &Module,
    old: &[(Inst, u64)],
    new: &[(Inst, u64)],
) -> impl Iterator<Item = Inst> {
    let unequal = old.iter().zip(new).filter(|(a, b)| a.1 != b.1).map(|(a, _)| a.0);
    let all: FxHashSet<_> = unequal.clone().collect();
    unequal.filter(move |&inst| {
        let mut defs = before.operands(inst).iter().filter_map(|&it| before.def(it));
        !defs.any(|def| all.contains(&def))
    })
}

/// A hash of an instruction that does not depend on the ids of its module.
fn outline(module: &Module, inst: Inst) -> u64 {
    let op = |inst| match module.op(inst) {
        Op::Call(callee) => hash(module.function_name(callee)),
        op => hash(op),
    };
    let operand = |&value: &Value| match (module.def(value), module.constant_lanes(value)) {
        (_, Some(lanes)) => hash(lanes),
        (def, None) => hash((def.map(op), module.name(value))),
    };
    hash((op(inst), Vec::from_iter(module.operands(inst).iter().map(operand))))
}
