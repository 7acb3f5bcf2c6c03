//! Firing rules until none matches.

use super::RuleSet;
use super::matching::Matcher;
use super::plan::Plan;
use crate::diagnostic::Diagnostic;
use crate::ir::{Builder, Inst, Module, Origin, Value};

/// Rules may change this many uses for each instruction and operand that there was, and
/// [`SPARE_WORK`] more. Counting uses, and not firings, bounds the time as well.
const WORK_FOR_EACH: usize = 4;
const SPARE_WORK: usize = 8192;

/// What the rules have done so far.
struct Progress {
    /// For each rule, how often it has fired, and how much work was done by its last time.
    firings: Vec<(u64, usize)>,
    work: usize,
    limit: usize,
}

impl Progress {
    fn record(&mut self, rule: usize, uses: usize) {
        self.work += uses.max(1);
        self.firings[rule] = (self.firings[rule].0 + 1, self.work);
    }

    fn is_past_limit(&self) -> bool {
        self.work > self.limit
    }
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
            plan.in_the_way.is_none().then(|| self.build(module, inst, position, &plan))
        })
    }

    /// Blames the rules that were still firing in the last quarter of the work.
    fn endless(&self, progress: &Progress) -> Diagnostic {
        let mut recent = Vec::new();
        for (rule, &(_, last)) in self.table.rules.iter().zip(&progress.firings) {
            if last > progress.limit / 4 * 3 {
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
        let mut progress = Progress {
            firings: vec![(0, 0); rules.table.rules.len()],
            work: 0,
            limit: SPARE_WORK + WORK_FOR_EACH * (self.insts.len() + self.operands.len()),
        };
        loop {
            let before = progress.work;
            self.apply_round(rules, &mut progress);
            if progress.work == before || progress.is_past_limit() {
                break;
            }
        }
        if progress.is_past_limit() {
            let fault = rules.endless(&progress);
            assert!(self.journal.in_pass, "{fault}");
            self.journal.failure.get_or_insert(fault);
        }
        let mut total = 0;
        for (rule, (count, _)) in rules.table.rules.iter().zip(progress.firings) {
            if count > 0 {
                self.count(rule.text, count);
                total += count as usize;
            }
        }
        total
    }

    /// Visits operands before their users, and new instructions at once, so that one round does
    /// nearly all. Another finds what a lost use has let `once` match.
    #[track_caller]
    fn apply_round(&mut self, rules: &RuleSet<'_>, progress: &mut Progress) {
        let index = rules.table.index();
        let mut pending = Vec::new();
        for block in self.outermost_blocks() {
            pending.extend(self.walk(block).filter(|&it| !index.sieves(self.op(it)).is_empty()));
        }
        pending.reverse();
        while let Some(inst) = pending.pop()
            && !progress.is_past_limit()
        {
            if self.is_removed(inst) {
                continue;
            }
            let Some((position, plan)) = rules.first_match(self, inst) else { continue };
            let Some(old) = self.result(inst) else { continue };
            let built_from = self.insts.len();
            if let Some(circuit) = plan.in_the_way {
                circuit.flatten(self);
                pending.push(inst);
            } else {
                progress.record(position, self.use_count(old));
                let new = rules.build(self, inst, position, &plan);
                self.substitute(old, new);
                if self.is_global(new) == self.is_global(old) {
                    self.move_name(old, new);
                }
                self.remove_if_unused(old);
            }
            pending.extend((built_from..self.insts.len()).rev().map(Inst::at));
        }
    }
}
