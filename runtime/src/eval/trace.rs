//! A record of what a run did, for [verifying](crate::verify) to read backwards.

use super::dispatch::Machine;
use super::invocation::Invocation;
use crate::arithmetic::Datum;
use crate::ir::{Inst, Op, Table};

/// One invocation starting one instruction.
#[derive(Clone, Copy)]
pub struct Event {
    pub inst: Inst,
    /// Counts from 1, in the order in which they start.
    pub invocation: u32,
    pub is_helper: bool,
    /// For a `return`: the call that it goes back to.
    pub call: Option<Inst>,
    /// For an `access`: the operand that was out of range, and the length that it exceeded.
    pub stray: Option<(u8, u32)>,
    first_argument: u32,
}

#[derive(Default)]
pub struct Trace {
    pub events: Vec<Event>,
    arguments: Vec<Datum>,
    /// Each instruction that ran, once. It is complete even where the events are not.
    pub ran: Vec<Inst>,
    has_run: Table<Inst, bool>,
    invocations: u32,
    most_events: usize,
}

impl Trace {
    pub fn new(most_events: usize) -> Self {
        Self { most_events, ..Self::default() }
    }

    pub fn has_run(&self, inst: Inst) -> bool {
        self.has_run[inst]
    }

    /// Whether it has every event of the run.
    pub fn is_whole(&self) -> bool {
        self.events.len() < self.most_events
    }

    /// The values of an event's operands. After those of a `var` comes its address.
    pub fn arguments(&self, event: usize) -> &[Datum] {
        let end = self
            .events
            .get(event + 1)
            .map_or(self.arguments.len(), |it| it.first_argument as usize);
        &self.arguments[self.events[event].first_argument as usize..end]
    }
}

impl Machine<'_, '_> {
    /// [`clamp`](Self::clamp) for an operand of the newest event.
    pub(super) fn clamp_operand(&mut self, operand: usize, index: i128, count: u32) -> u32 {
        if !(0..count.into()).contains(&index)
            && let Some(trace) = &mut *self.program.trace.borrow_mut()
            && trace.is_whole()
            && let Some(event) = trace.events.last_mut()
        {
            event.stray = u8::try_from(operand).ok().map(|operand| (operand, count));
        }
        self.clamp(index, count)
    }

    /// Adds to the program's trace, if it has one.
    pub(super) fn record(&self, own: &mut Invocation, inst: Inst) {
        let Some(trace) = &mut *self.program.trace.borrow_mut() else { return };
        if !std::mem::replace(&mut trace.has_run[inst], true) {
            trace.ran.push(inst);
        }
        if !trace.is_whole() {
            return;
        }
        let module = self.program.module;
        if module.blocks[module.body(self.program.entry)].first == Some(inst) {
            trace.invocations += 1;
            own.number = trace.invocations;
        }
        let mut around = own.trail.iter().rev().map(|&(inst, _)| inst);
        let call = match module.op(inst) {
            Op::Return => around.find(|&it| module.op(it) != Op::Loop),
            _ => None,
        };
        let first_argument = trace.arguments.len() as u32;
        trace.events.push(Event {
            inst,
            invocation: own.number,
            is_helper: own.is_helper,
            call,
            stray: None,
            first_argument,
        });
        trace.arguments.extend(self.arguments(own, inst));
        if let (Op::Var, Some(var)) = (module.op(inst), module.result(inst)) {
            trace.arguments.push(self.shared(var));
        }
    }
}
