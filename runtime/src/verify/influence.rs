//! Reading a run backwards, to find what an output or one event depended on.
//!
//! It is liveness, on one run: a table holds the values and the scalars of memory that something
//! later wants, each with its [`Flow`]. An event takes out what it made, and puts in what it used.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::flow::{Computation, Flow, Flows, Link, Obstacle, loss_of, width};
use super::trial::Record;
use crate::analysis::OutputSlice;
use crate::arithmetic::{Datum, Place};
use crate::eval::knobs::Knob;
use crate::eval::layout;
use crate::eval::trace::Event;
use crate::internals::Family;
use crate::ir::{
    AddressSpace, BuiltinFn, Effects, Function, If, Inst, Literal, Load, Module, Op, Scalar, Type,
    Value,
};

/// The longest side of an `if`, in instructions, that is read although the run did not take it.
const LONGEST_UNTAKEN: usize = 32;

/// The flows of one event.
pub struct Step {
    pub own: Flow,
    /// Empty where nothing is wanted of the operands.
    pub operands: SmallVec<[Flows; 3]>,
}

/// A scalar in memory. The invocation is 0 where they share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    invocation: u32,
    region: u32,
    offset: u32,
}

/// What decides whether an instruction runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Guard {
    Owner(Inst),
    CallTo(Function),
}

pub struct Influence<'a> {
    record: &'a Record<'a>,
    module: &'a Module,
    /// By invocation.
    values: FxHashMap<(u32, Value), Flows>,
    guards: FxHashMap<(u32, Guard), Flow>,
    memory: FxHashMap<Address, (Flow, Scalar)>,
    outputs: Option<Outputs<'a>>,
}

/// What it takes to follow a run's outputs.
struct Outputs<'a> {
    slice: &'a OutputSlice,
    /// The scalars whose last value a later store gave.
    settled: FxHashSet<Address>,
    /// The event at which the fragment was discarded.
    discard: Option<usize>,
}

impl<'a> Influence<'a> {
    fn new(record: &'a Record<'a>, outputs: Option<Outputs<'a>>) -> Self {
        Self {
            record,
            module: record.program.module,
            values: FxHashMap::default(),
            guards: FxHashMap::default(),
            memory: FxHashMap::default(),
            outputs,
        }
    }

    /// Follows the outputs of a run. Give it each event, from the last to the first.
    pub fn on_outputs(record: &'a Record<'a>, slice: &'a OutputSlice) -> Self {
        let discards =
            |it: &Event| !it.is_helper && record.program.module.op(it.inst) == Op::Discard;
        let discard = record.trace.events.iter().position(discards);
        Self::new(record, Some(Outputs { slice, settled: FxHashSet::default(), discard }))
    }

    /// Follows the operands of one event. Give it each earlier event, from the last to the first.
    pub fn on_event(record: &'a Record<'a>, index: usize) -> Self {
        let mut influence = Self::new(record, None);
        let (event, args) = (record.trace.events[index], record.trace.arguments(index));
        for (&operand, arg) in influence.module.operands(event.inst).iter().zip(args) {
            influence.want(event.invocation, operand, &vec![Flow::OPEN; width(arg)]);
        }
        influence
    }

    /// After all events: the inputs that are still wanted.
    pub fn knobs(&self) -> Vec<(Knob, Literal, Flow)> {
        let Record { program, inputs, outputs, .. } = self.record;
        let mut knobs = Vec::new();
        for (address, &(flow, scalar)) in &self.memory {
            let place = Place { region: address.region, offset: address.offset };
            knobs.extend(
                outputs.knob_at(inputs, place, scalar).map(|(knob, value)| (knob, value, flow)),
            );
        }
        for (&(_, value), flows) in &self.values {
            let best = Flow::best_of(flows);
            let is_variable =
                self.module.target(value).is_some_and(|to| to.space == AddressSpace::Input);
            if is_variable || self.module.param_slice(program.entry).contains(&value) {
                for (index, (knob, number)) in
                    outputs.knobs_of_input(program, value).into_iter().enumerate()
                {
                    knobs.push((
                        knob,
                        number,
                        if is_variable { best } else { flows.get(index).copied().unwrap_or(best) },
                    ));
                }
            } else if self.module.is_global(value) {
                let overrides = self
                    .overrides_in(value)
                    .into_iter()
                    .filter_map(|it| outputs.knob_of_override(it));
                knobs.extend(overrides.map(|(knob, number)| (knob, number, best)));
            }
        }
        knobs.retain(|it| it.2 != Flow::NONE);
        knobs.sort_unstable_by_key(|it| (it.0, it.2));
        knobs.dedup_by_key(|it| it.0);
        knobs
    }

    /// The overrides that a value of the root block is made of. None sizes anything.
    fn overrides_in(&self, value: Value) -> Vec<Value> {
        let module = self.module;
        let has_sizes = module.pinned.iter().any(|&it| module.is_global(it));
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            let Some(def) = module.def(value) else { continue };
            let may_be_size =
                has_sizes && module.ty(value).scalar().is_some_and(Scalar::is_integer);
            match module.op(def) {
                _ if may_be_size || !seen.insert(value) => {}
                Op::Override => found.push(value),
                _ => pending.extend(module.operands(def)),
            }
        }
        found
    }

    fn want(&mut self, invocation: u32, value: Value, flows: &[Flow]) {
        if Flow::best_of(flows) == Flow::NONE {
            return;
        }
        let known = self.values.entry((invocation, value));
        let known = known.or_insert_with(|| smallvec![Flow::NONE; flows.len()]);
        for (known, &flow) in known.iter_mut().zip(flows) {
            *known = flow.joined(*known);
        }
    }

    /// Takes one event. With `is_watched`, it also gives the flows of operands that are constants.
    pub fn step(&mut self, index: usize, is_watched: bool) -> Step {
        let (module, event) = (self.module, self.record.trace.events[index]);
        let (op, operands) = (module.op(event.inst), module.operands(event.inst));
        let mut step = if op.is_expression() {
            self.expression(index, is_watched)
        } else {
            let step = self.statement(index);
            self.want_guard(event, step.own);
            step
        };
        if self.outputs.is_some()
            && let Some((operand, _)) = event.stray
            && let Some(flows) = step.operands.get_mut(usize::from(operand))
        {
            for flow in flows {
                *flow = flow.behind(Link::Blocked, Obstacle::at(index));
            }
        }
        for (&operand, flows) in operands.iter().zip(&step.operands) {
            if !module.is_constant(operand) {
                self.want(event.invocation, operand, flows);
            }
        }
        step
    }

    fn want_guard(&mut self, event: Event, flow: Flow) {
        let owner = self.module.owner(self.module.block_of(event.inst)).map(Guard::Owner);
        if flow != Flow::NONE
            && let Some(guard) = owner.or(self.module.function_of(event.inst).map(Guard::CallTo))
        {
            let known = self.guards.entry((event.invocation, guard)).or_insert(flow);
            *known = flow.min(*known);
        }
    }

    fn take_guard(&mut self, event: Event, guard: Guard) -> Flow {
        self.guards.remove(&(event.invocation, guard)).unwrap_or(Flow::NONE)
    }

    fn take_result(&mut self, invocation: u32, inst: Inst) -> Flows {
        let result = self.module.result(inst);
        result.and_then(|it| self.values.remove(&(invocation, it))).unwrap_or_default()
    }

    /// A step in which every scalar of every operand has the same flow.
    fn evenly(&self, index: usize, flow: Flow) -> Step {
        let (args, flow) = (self.record.trace.arguments(index), flow.without_slope());
        Step { own: flow, operands: args.iter().map(|arg| smallvec![flow; width(arg)]).collect() }
    }

    fn expression(&mut self, index: usize, is_watched: bool) -> Step {
        let (module, event) = (self.module, self.record.trace.events[index]);
        let wanted = self.take_result(event.invocation, event.inst);
        let (op, args, own) =
            (module.op(event.inst), self.record.trace.arguments(index), Flow::best_of(&wanted));
        if own == Flow::NONE {
            return Step { own, operands: SmallVec::new() };
        }
        let ty = module.result(event.inst).map_or(Type::INVALID, |it| module.ty(it));
        if op == Op::Load {
            self.read(index, &wanted);
        } else if let Some(operands) = rearranged(op, args, &wanted) {
            return Step { own, operands };
        } else if args.iter().all(|it| !matches!(it, Datum::Place(_)))
            && op.effects() == Effects::Pure
            && let Some(computation) = Computation::new(op, args, ty, index)
        {
            let flows_of = |(position, &operand)| match module.as_constant(operand) {
                Some(_) if !is_watched => Flows::new(),
                _ => computation.flows_of(position, &wanted),
            };
            return Step {
                own,
                operands: module.operands(event.inst).iter().enumerate().map(flows_of).collect(),
            };
        }
        let has_no_number =
            args.iter().flat_map(Datum::lanes).any(|it| !it.as_number().is_finite());
        if has_no_number && self.outputs.is_some() {
            return Step {
                own,
                ..self.evenly(index, own.behind(Link::Blocked, Obstacle::at(index)))
            };
        }
        self.evenly(index, own)
    }

    fn statement(&mut self, index: usize) -> Step {
        let (module, event) = (self.module, self.record.trace.events[index]);
        let args = self.record.trace.arguments(index);
        match module.op(event.inst) {
            Op::Store => {
                let flows =
                    self.write(index, module.operands(event.inst)[0], &args[0], args.get(1));
                let own = Flow::best_of(&flows);
                Step { own, operands: smallvec![smallvec![own], flows] }
            }
            Op::Var => {
                self.take_result(event.invocation, event.inst);
                let place = module.result(event.inst).zip(args.last());
                let flows = place
                    .map_or_else(Flows::new, |(var, place)| self.write(index, var, place, None));
                Step { own: Flow::best_of(&flows), operands: smallvec![flows] }
            }
            Op::Call(callee) => {
                let take = |&param: &Value| {
                    self.values.remove(&(event.invocation, param)).unwrap_or_default()
                };
                let operands = module.param_slice(callee).iter().map(take).collect();
                Step { own: self.take_guard(event, Guard::CallTo(callee)), operands }
            }
            Op::Return if !args.is_empty() => {
                let flows = match event.call {
                    Some(call) => self.take_result(event.invocation, call),
                    None => args[0]
                        .flatten()
                        .into_iter()
                        .map(|it| self.output(index, Some(it), true))
                        .collect(),
                };
                Step { own: Flow::best_of(&flows), operands: smallvec![flows] }
            }
            Op::If | Op::Switch | Op::Loop => {
                let taken = self.take_guard(event, Guard::Owner(event.inst));
                self.want_untaken(index, taken);
                // Other inputs are better found in the data than by leaving the path.
                let taken = if self.outputs.is_some() {
                    taken
                } else {
                    taken.behind(Link::Narrow, Obstacle::at(index))
                };
                self.evenly(index, taken.min(self.by_what_it_skips(index)))
            }
            Op::Discard | Op::DebugPrintf(_) => self.evenly(index, self.output(index, None, false)),
            Op::Builtin(function) => {
                let flow = self.effects_of(index, function);
                self.evenly(index, flow)
            }
            _ => self.evenly(index, self.by_what_it_skips(index)),
        }
    }

    /// What the other side of a short `if` reads is one turn of that `if` away from counting.
    fn want_untaken(&mut self, index: usize, taken: Flow) {
        let (module, event) = (self.module, self.record.trace.events[index]);
        let (Some(outputs), Some(test)) = (&self.outputs, module.view::<If>(event.inst)) else {
            return;
        };
        let holds = self.record.trace.arguments(index)[0].int() != 0;
        let other = if holds { test.otherwise } else { test.then };
        if taken == Flow::NONE || module.walk(other).nth(LONGEST_UNTAKEN).is_some() {
            return;
        }
        let (slice, flow) =
            (outputs.slice, taken.without_slope().behind(Link::Blocked, Obstacle::at(index)));
        for inst in module.walk(other).filter(|&inst| slice.contains(inst)) {
            for &operand in module.operands(inst) {
                let is_inner = module.def(operand).is_some_and(|def| module.is_inside(def, other));
                if let Some((_, lanes)) = module.ty(operand).as_lanes()
                    && !is_inner
                    && !module.is_constant(operand)
                {
                    self.want(event.invocation, operand, &vec![flow; lanes as usize]);
                }
            }
            let Some(load) = module.view::<Load>(inst) else { continue };
            let (var, _) = module.access_path(load.pointer);
            if module.target(var).is_some_and(|to| to.pointee.scalar().is_some())
                && let Some(place) = self.record.program.address_of(var)
            {
                for (address, scalar) in self.addresses(index, var, place) {
                    self.want_memory(address, scalar, flow);
                }
            }
        }
    }

    fn want_memory(&mut self, address: Address, scalar: Scalar, flow: Flow) {
        if flow != Flow::NONE {
            let known = self.memory.entry(address).or_insert((Flow::NONE, scalar));
            known.0 = flow.joined(known.0);
        }
    }

    /// A branch, a jump or a barrier also counts by what did not happen, which no run shows.
    fn by_what_it_skips(&self, index: usize) -> Flow {
        let (module, event) = (self.module, self.record.trace.events[index]);
        if event.is_helper || !self.outputs.as_ref().is_some_and(|it| it.slice.contains(event.inst))
        {
            return Flow::NONE;
        }
        match module.op(event.inst) {
            Op::If | Op::Switch => {
                (0..3).fold(Flow::OPEN, |flow, _| flow.behind(Link::Narrow, Obstacle::at(index)))
            }
            _ => Flow::OPEN,
        }
    }

    fn effects_of(&mut self, index: usize, function: BuiltinFn) -> Flow {
        let event = self.record.trace.events[index];
        let wanted = self.take_result(event.invocation, event.inst);
        let by_result = Flow::best_of(&wanted);
        match function.family() {
            Family::Texel | Family::TextureAtomic => by_result.min(self.output(index, None, false)),
            Family::Atomic if function != BuiltinFn::AtomicLoad => {
                let (pointer, args) =
                    (self.module.operands(event.inst)[0], self.record.trace.arguments(index));
                let flow =
                    by_result.min(Flow::best_of(&self.write(index, pointer, &args[0], None)));
                if function != BuiltinFn::AtomicStore {
                    self.read(index, &[flow]);
                }
                flow
            }
            Family::Atomic | Family::UniformLoad => {
                self.read(index, &wanted);
                by_result
            }
            Family::Barrier | Family::Fence => self.by_what_it_skips(index),
            _ => by_result,
        }
    }

    /// The flow of something that an event puts out. A number that is not finite is not compared.
    fn output(&self, index: usize, value: Option<Literal>, is_of_stage: bool) -> Flow {
        let (Some(outputs), events) = (&self.outputs, &self.record.trace.events) else {
            return Flow::NONE;
        };
        let is_discarded = |&at: &usize| {
            events[at].invocation == events[index].invocation && (is_of_stage || at < index)
        };
        if let Some(discard) = outputs.discard.filter(is_discarded) {
            Flow::OPEN.behind(Link::Blocked, Obstacle::at(discard))
        } else if events[index].is_helper {
            Flow::NONE
        } else if value.is_some_and(|it| !it.as_number().is_finite()) {
            Flow::OPEN.behind(Link::Blocked, Obstacle::at(index))
        } else {
            // The tolerance for small floats is that of a larger one.
            let size = value.and_then(Literal::as_float).map_or(1.0, f64::abs);
            let loss = if size > 0.0 { loss_of((size / super::SMALL).min(1.0)) } else { 0 };
            Flow::OPEN.behind(Link::Open(loss), Obstacle::at(index))
        }
    }

    /// The scalars that a pointer points to.
    fn addresses(
        &self,
        index: usize,
        pointer: Value,
        place: &Datum,
    ) -> SmallVec<[(Address, Scalar); 4]> {
        let (mut all, place) = (SmallVec::new(), place.place());
        let Some(to) = self.module.target(pointer) else { return all };
        let is_shared = to.space.is_host_shared() || to.space == AddressSpace::Workgroup;
        let invocation = if is_shared { 0 } else { self.record.trace.events[index].invocation };
        layout::scalars(self.module, to.pointee, 0, 0, &mut |offset, scalar| {
            let offset = place.offset.saturating_add(offset);
            all.push((Address { invocation, region: place.region, offset }, scalar));
            Some(())
        });
        all
    }

    /// Takes an event that reads through its first operand.
    fn read(&mut self, index: usize, wanted: &[Flow]) {
        let pointer = self.module.operands(self.record.trace.events[index].inst)[0];
        let addresses = self.addresses(index, pointer, &self.record.trace.arguments(index)[0]);
        for ((address, scalar), &flow) in addresses.into_iter().zip(wanted) {
            self.want_memory(address, scalar, flow);
        }
    }

    /// Takes an event that writes through a pointer, and gives the flows of what it wrote.
    fn write(
        &mut self,
        index: usize,
        pointer: Value,
        place: &Datum,
        value: Option<&Datum>,
    ) -> Flows {
        let space = self.module.target(pointer).map(|to| to.space);
        let is_output = matches!(space, Some(AddressSpace::Storage | AddressSpace::Output));
        let values =
            if is_output { value.map(Datum::flatten).unwrap_or_default() } else { Vec::new() };
        let is_idle = is_output && self.record.trace.events[index].is_helper;
        let mut flows = Flows::new();
        for (position, (address, _)) in
            self.addresses(index, pointer, place).into_iter().enumerate()
        {
            let later = if is_idle { None } else { self.memory.remove(&address) };
            let mut flow = later.map_or(Flow::NONE, |it| it.0);
            if is_idle
                || is_output && self.outputs.as_mut().is_some_and(|it| it.settled.insert(address))
            {
                flow = flow.min(self.output(
                    index,
                    values.get(position).copied(),
                    space == Some(AddressSpace::Output),
                ));
            }
            flows.push(flow);
        }
        flows
    }
}

/// The flows of the operands of an instruction that only moves scalars about.
pub fn rearranged(op: Op, args: &[Datum], wanted: &[Flow]) -> Option<SmallVec<[Flows; 3]>> {
    let mut operands: SmallVec<[Flows; 3]> = SmallVec::new();
    let best = Flow::best_of(wanted);
    match (op, args) {
        (Op::Let, _) => operands.push(wanted.into()),
        (Op::Swizzle(lanes), [vector]) => {
            let mut flows: Flows = smallvec![Flow::NONE; vector.len()];
            for (&lane, &flow) in lanes.as_slice().iter().zip(wanted) {
                flows[usize::from(lane)] = flow.min(flows[usize::from(lane)]);
            }
            operands.push(flows);
        }
        (Op::Construct, [only]) if width(only) == 1 => operands.push(smallvec![best]),
        (Op::Construct, _) => {
            let mut rest = wanted.iter().copied();
            operands.extend(args.iter().map(|arg| rest.by_ref().take(width(arg)).collect()));
        }
        (Op::Access, [whole @ (Datum::Lanes(..) | Datum::Parts(_)), path @ ..]) => {
            let (mut start, mut part) = (0, whole.clone());
            for index in path {
                let index = (index.int() as u32 as usize).min(part.len().checked_sub(1)?);
                start += part
                    .parts()
                    .get(..index)
                    .map_or(index, |earlier| earlier.iter().map(width).sum());
                part = part.part(index)?;
            }
            let mut flows: Flows = smallvec![Flow::NONE; width(whole)];
            flows.get_mut(start..start + wanted.len())?.copy_from_slice(wanted);
            operands.push(flows);
            operands.extend(path.iter().map(|_| smallvec![best]));
        }
        _ => return None,
    }
    Some(operands)
}
