//! Firing rules until none matches.

use super::RuleSet;
use super::matching::Matcher;
use super::plan::Plan;
use crate::diagnostic::Diagnostic;
use crate::ir::{Builder, Inst, Module, Origin, Value};

/// Rules may fire this often for each instruction that there was, and [`SPARE_FIRINGS`] more times.
const FIRINGS_FOR_EACH: usize = 16;
const SPARE_FIRINGS: usize = 4096;
/// The rules that fired this recently are blamed when they do not stop.
const RECENT_FIRINGS: usize = 256;

/// How often a rule has fired, and which firing of all was its last.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    last: usize,
}

impl RuleSet<'_> {
    /// The first rule that fires on an instruction, and what it would build.
    #[inline]
    fn first_match(&self, module: &mut Module, inst: Inst) -> Option<(usize, Plan)> {
        for sieve in self.table.index().sieves(module.op(inst)) {
            let mut bits = sieve.sift(module, inst);
            while bits != 0 {
                let position = sieve.rules[bits.trailing_zeros() as usize];
                if let Some(plan) = Matcher::plan(module, self, position, inst) {
                    return Some((position, plan));
                }
                bits &= bits - 1;
            }
        }
        None
    }

    fn build(&self, module: &mut Module, inst: Inst, position: usize, plan: &Plan) -> Value {
        let built_from = module.insts.len();
        let new = plan.build(module, inst, Origin::Rust(self.table.rules[position].line));
        if let Some(old) = module.result(inst) {
            module.hand_precision_on(old, built_from);
        }
        new
    }

    /// Builds what the first rule that fires gives for one instruction, and replaces nothing.
    #[doc(hidden)]
    pub fn replacement(&self, b: &Builder<'_>, inst: Inst) -> Option<Value> {
        b.edit(|module| {
            let (position, plan) = self.first_match(module, inst)?;
            Some(self.build(module, inst, position, &plan))
        })
    }

    fn endless(&self, tallies: &[Tally], total: usize) -> Diagnostic {
        let mut recent = Vec::new();
        for (rule, tally) in self.table.rules.iter().zip(tallies) {
            if tally.last + RECENT_FIRINGS > total {
                recent.push(rule);
            }
        }
        let texts: Vec<_> = recent.iter().map(|rule| format!("`{}`", rule.text)).collect();
        let mut fault = Diagnostic::new(match &texts[..] {
            [only] => format!("the rule {only} never stops: it matches what it builds"),
            _ => format!("the rules {} undo each other, and never stop", texts.join(" and ")),
        });
        for rule in recent {
            fault = fault.note(format_args!("`{}` is at {}", rule.text, rule.line));
        }
        fault
    }
}

/// # Rules
impl Module {
    /// Fires [rules](crate::rules!) until none matches, and returns how often they fired. Each rule
    /// has a [counter](Self::count) of its own.
    ///
    /// A result keeps the name and the place in the shader of what it replaces. Instructions that
    /// are `precise` are left alone.
    ///
    /// Rules that undo each other are stopped, and the running pass fails with an error that names
    /// them.
    ///
    /// # Panics
    /// With that error, if no pass is running.
    #[track_caller]
    pub fn apply(&mut self, rules: &RuleSet<'_>) -> usize {
        let mut tallies = vec![Tally::default(); rules.table.rules.len()];
        let limit = SPARE_FIRINGS + FIRINGS_FOR_EACH * self.insts.len();
        let mut total = 0;
        loop {
            let before = total;
            total = self.apply_round(rules, &mut tallies, total, limit);
            if total == before {
                break;
            }
            if total > limit {
                let fault = rules.endless(&tallies, total);
                assert!(self.journal.in_pass, "{fault}");
                self.journal.failure.get_or_insert(fault);
                break;
            }
        }
        for (rule, tally) in rules.table.rules.iter().zip(tallies) {
            if tally.count > 0 {
                self.count(rule.text, tally.count);
            }
        }
        total
    }

    /// Visits operands before their users, and new instructions at once, so that one round does
    /// nearly all. Another finds what a lost use has let `once` match. Returns the new total.
    #[track_caller]
    fn apply_round(
        &mut self,
        rules: &RuleSet<'_>,
        tallies: &mut [Tally],
        mut total: usize,
        limit: usize,
    ) -> usize {
        let index = rules.table.index();
        let mut pending = Vec::new();
        for block in self.outermost_blocks() {
            pending.extend(self.walk(block).filter(|&it| !index.sieves(self.op(it)).is_empty()));
        }
        pending.reverse();
        while let Some(inst) = pending.pop() {
            if self.is_removed(inst) {
                continue;
            }
            let Some((position, plan)) = rules.first_match(self, inst) else { continue };
            let built_from = self.insts.len();
            let new = rules.build(self, inst, position, &plan);
            self.replace_result(inst, new);
            total += 1;
            tallies[position] = Tally { count: tallies[position].count + 1, last: total };
            if total > limit {
                break;
            }
            pending.extend((built_from..self.insts.len()).rev().map(Inst::at));
        }
        total
    }

    #[track_caller]
    fn replace_result(&mut self, inst: Inst, new: Value) {
        let Some(old) = self.result(inst) else { return };
        self.substitute(old, new);
        if self.is_global(new) == self.is_global(old) {
            self.move_name(old, new);
        }
        self.remove_if_unused(old);
    }
}
