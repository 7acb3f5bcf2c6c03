//! Building the graph: one walk of each function, after those that it calls.
//!
//! A value depends on its operands alone. Control counts where a value is kept or acted on: in a
//! store, a branch, a call and a `return`. A value is never seen outside its block, so that gives
//! the verdicts of the specification, in which every expression depends on control.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, Role, Roots, Scope, Source};
use super::variables::{Meeting, Variable, Variables};
use super::{UniformityRule, sources};
use crate::analysis::CallGraph;
use crate::ir::{AddressSpace, Block, Function, Inst, Module, Op, Stage, Step, Table, Value};

/// What depends on what, in a whole module.
pub struct Dependences {
    pub graph: Graph,
    pub values: Table<Value, Node>,
    /// Control reaching each instruction.
    pub control: Table<Inst, Node>,
    /// The builtin calls that need uniformity, and that control can reach.
    pub demands: Vec<Inst>,
    places: Table<Value, Option<Place>>,
    summaries: Table<Function, Summary>,
}

/// Where a pointer into the function space points.
#[derive(Clone, Copy)]
struct Place {
    variable: Variable,
    is_whole: bool,
}

/// All that a call needs to know of its callee.
#[derive(Default)]
struct Summary {
    start: Node,
    /// Each parameter, and then the contents of each that points into the function space.
    given: Vec<Node>,
    result: Roots,
    /// What it leaves in each of those contents.
    left: Vec<Roots>,
}

impl Dependences {
    pub fn of(module: &Module) -> Self {
        let mut all = Self {
            graph: Graph::new(),
            values: Table::new(),
            control: Table::new(),
            demands: Vec::new(),
            places: Table::new(),
            summaries: Table::new(),
        };
        all.add_input_variables(module);
        for &function in module.analysis::<CallGraph>().callees_first() {
            all.summaries[function] = Walk::new(module, &mut all).function(function);
        }
        all
    }

    /// An input variable is read-only, so its loads follow its address.
    fn add_input_variables(&mut self, module: &Module) {
        let has_fragments =
            module.function_iter().any(|it| module.stage(it) == Some(Stage::Fragment));
        let stage = if has_fragments { Stage::Fragment } else { Stage::Compute };
        for inst in module.block_iter(module.root()) {
            if let Some(var) = module.result(inst)
                && let Some(to) = module.target(var)
                && to.space == AddressSpace::Input
                && let Some(scope) =
                    sources::of_input(module, to.pointee, module.attributes(var).io, stage)
            {
                self.values[var] = self.graph.add(Role::Source(Source::Inst(inst), scope));
            }
        }
    }
}

/// The ways in which control leaves a construct, other than by its end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Jumps {
    breaks: bool,
    continues: bool,
    returns: bool,
}

/// The meetings that jumps go to, by their place among the open ones.
#[derive(Clone, Copy, Default)]
struct Targets {
    of_break: usize,
    of_continue: usize,
}

/// The meeting at the end of the function.
const RETURNS: usize = 0;

/// An `if`, a `switch` or a loop that the walk is in.
struct Construct {
    inst: Inst,
    /// The meeting at its end.
    end: usize,
    control_before: Node,
    /// Control at the start of each of its blocks, or of an iteration.
    control_inside: Node,
    /// Control at the ends of the blocks so far.
    control_after: Node,
    outer_jumps: Jumps,
    outer_targets: Targets,
    /// In a loop: what the variables that it writes hold at the start of an iteration.
    carried: Vec<(Variable, Node)>,
}

struct Walk<'a> {
    module: &'a Module,
    all: &'a mut Dependences,
    variables: Variables,
    /// The variable of each write in the function, and the part of that list in each loop.
    writes: Vec<Variable>,
    writes_in: FxHashMap<Inst, Range<usize>>,
    constructs: Vec<Construct>,
    meetings: Vec<Meeting>,
    targets: Targets,
    /// Those out of the innermost construct, so far.
    jumps: Jumps,
    control: Node,
    result: Node,
}

impl<'a> Walk<'a> {
    fn new(module: &'a Module, all: &'a mut Dependences) -> Self {
        Self {
            module,
            all,
            variables: Variables::default(),
            writes: Vec::new(),
            writes_in: FxHashMap::default(),
            constructs: Vec::new(),
            meetings: Vec::new(),
            targets: Targets::default(),
            jumps: Jumps::default(),
            control: Node::UNIFORM,
            result: Node::UNIFORM,
        }
    }

    fn function(mut self, function: Function) -> Summary {
        let (module, body) = (self.module, self.module.body(function));
        let start = self.all.graph.add(Role::Start);
        let given = self.take_parameters(function);
        let pointers = self.variables.count();
        self.find_writes(body);
        self.meetings.push(self.variables.part(pointers));
        self.control = start;

        let mut next = Some(Step::Enter(body));
        while let Some(mut step) = next {
            match step {
                Step::Enter(_) => {}
                Step::Inst(inst) => self.instruction(inst),
                Step::Leave(block) => step = self.leave(block),
            }
            next = module.step_after(step, body);
        }

        self.resume_at_last_meeting();
        let graph = &mut self.all.graph;
        let left =
            (0..pointers).map(|variable| graph.roots(self.variables.get(variable))).collect();
        Summary { start, given, result: graph.roots(self.result), left }
    }

    fn take_parameters(&mut self, function: Function) -> Vec<Node> {
        let (module, params) = (self.module, self.module.param_slice(function));
        let mut given = Vec::new();
        for &param in params {
            let role = match module.stage(function) {
                Some(stage) => {
                    sources::of_input(module, module.ty(param), module.attributes(param).io, stage)
                        .map_or(Role::Start, |scope| {
                            Role::Source(Source::Param(function, param), scope)
                        })
                }
                None => Role::Given(given.len() as u32),
            };
            self.all.values[param] = self.all.graph.add(role);
            given.push(self.all.values[param]);
        }
        for &param in params {
            if self.points_into_function(param) {
                let variable = self.variables.count();
                let contents = self.all.graph.add(Role::Given(given.len() as u32));
                self.all.places[param] = Some(Place { variable, is_whole: true });
                self.variables.set(variable, contents);
                given.push(contents);
            }
        }
        given
    }

    fn points_into_function(&self, value: Value) -> bool {
        self.module.target(value).is_some_and(|to| to.space == AddressSpace::Function)
    }

    /// Finds where each pointer points, and what each loop writes, which its start must know.
    fn find_writes(&mut self, body: Block) {
        let (module, places) = (self.module, &mut self.all.places);
        let mut next_variable = self.variables.count();
        for step in module.steps(body) {
            match step {
                Step::Enter(_) => {}
                Step::Inst(inst) => {
                    match (module.op(inst), module.result(inst), module.operands(inst)) {
                        (Op::Var, Some(var), _) => {
                            places[var] = Some(Place { variable: next_variable, is_whole: true });
                            next_variable += 1;
                        }
                        (Op::Let | Op::Access, Some(result), [base, indices @ ..]) => {
                            if let Some(Place { variable, is_whole }) = places[*base] {
                                let is_whole = is_whole && indices.is_empty();
                                places[result] = Some(Place { variable, is_whole });
                            }
                        }
                        (Op::Store | Op::Call(_), _, operands) => {
                            let written = operands.iter().filter_map(|&pointer| places[pointer]);
                            self.writes.extend(written.map(|place| place.variable));
                        }
                        (Op::Loop, ..) => {
                            self.writes_in.insert(inst, self.writes.len()..self.writes.len());
                        }
                        _ => {}
                    }
                }
                Step::Leave(block) => {
                    if let Some(writes) =
                        module.owner(block).and_then(|it| self.writes_in.get_mut(&it))
                    {
                        writes.end = self.writes.len();
                    }
                }
            }
        }
    }

    fn instruction(&mut self, inst: Inst) {
        let (module, operands) = (self.module, self.module.operands(inst));
        self.all.control[inst] = self.control;
        if let Op::Call(callee) = module.op(inst) {
            return self.call(inst, callee);
        }
        let mut node = Node::UNIFORM;
        for &operand in operands {
            node = self.all.graph.join(node, self.all.values[operand]);
        }
        match (module.op(inst), operands.first().copied().or(module.result(inst))) {
            (Op::Var, _) => {
                if let Some(var) = module.result(inst) {
                    self.write(inst, var, node);
                }
                return;
            }
            (Op::Store, Some(pointer)) => self.write(inst, pointer, node),
            (Op::Load, Some(pointer)) => {
                let contents = self.read(inst, pointer);
                node = self.all.graph.join(node, contents);
            }
            (Op::Builtin(function), _) => {
                if UniformityRule::of(function).is_some() {
                    self.all.demands.push(inst);
                }
                if let Some(scope) = sources::of_builtin(module, inst, function) {
                    let source = self.all.graph.add(Role::Source(Source::Inst(inst), scope));
                    node = self.all.graph.join(source, node);
                }
            }
            (Op::If | Op::Switch, _) => self.enter_branches(inst, node),
            (Op::Loop, _) => self.enter_loop(inst),
            (op, _) if op.is_terminator() => self.terminator(inst, node),
            _ => {}
        }
        if let Some(result) = module.result(inst) {
            self.all.values[result] = node;
        }
    }

    fn read(&mut self, load: Inst, pointer: Value) -> Node {
        if let Some(place) = self.all.places[pointer] {
            return self.variables.get(place.variable);
        }
        if self.module.target(pointer).is_some_and(|to| to.access.writes()) {
            return self.all.graph.add(Role::Source(Source::Inst(load), Scope::Subgroup));
        }
        Node::UNIFORM
    }

    /// Other memory than a function's is divergent whatever is written to it.
    fn write(&mut self, writer: Inst, pointer: Value, value: Node) {
        let Some(Place { variable, is_whole }) = self.all.places[pointer] else { return };
        let graph = &mut self.all.graph;
        let written = graph.join(value, self.control);
        let written = graph.mark(Role::Write(writer), written);
        let kept = if is_whole { Node::UNIFORM } else { self.variables.get(variable) };
        self.variables.set(variable, graph.join(written, kept));
    }

    fn call(&mut self, call: Inst, callee: Function) {
        let args = self.module.operands(call);
        let pointers: Vec<_> =
            args.iter().copied().filter(|&it| self.points_into_function(it)).collect();
        let mut given: Vec<_> = args.iter().map(|&arg| self.all.values[arg]).collect();
        for &pointer in &pointers {
            given.push(self.read(call, pointer));
        }

        let Dependences { graph, summaries, .. } = &mut *self.all;
        let summary = &summaries[callee];
        // Only in an invalid module, where a function calls itself or an argument is missing.
        if summary.start == Node::UNIFORM || summary.given.len() != given.len() {
            return;
        }
        let entering = graph.mark(Role::Call(call), self.control);
        graph.depend(summary.start, entering);
        for (&inside, &outside) in summary.given.iter().zip(&given) {
            let argument = graph.mark(Role::Argument(call), outside);
            graph.depend(inside, argument);
        }

        let mut output = |roots: &Roots| {
            let own = roots.source.map_or(Node::UNIFORM, |(source, _)| source);
            let own = graph.mark(Role::Returned(call), own);
            roots.given.iter().fold(own, |node, &number| graph.join(node, given[number as usize]))
        };
        let left: Vec<_> = summary.left.iter().map(&mut output).collect();
        if let Some(result) = self.module.result(call) {
            self.all.values[result] = output(&summary.result);
        }
        for (pointer, left) in pointers.into_iter().zip(left) {
            let written = self.all.graph.join(left, self.all.values[pointer]);
            self.write(call, pointer, written);
        }
    }

    fn branch_on(&mut self, inst: Inst, condition: Node) {
        let choice = self.all.graph.mark(Role::Branch(inst), condition);
        self.control = self.all.graph.join(choice, self.control);
    }

    fn open_meeting(&mut self, first_inner: Variable) -> usize {
        self.meetings.push(self.variables.part(first_inner));
        self.meetings.len() - 1
    }

    /// Starts a construct whose blocks begin with the present control, and returns its end.
    fn open(&mut self, inst: Inst, carried: Vec<(Variable, Node)>) -> usize {
        let end = self.open_meeting(self.variables.count());
        self.constructs.push(Construct {
            inst,
            end,
            control_before: self.all.control[inst],
            control_inside: self.control,
            control_after: Node::UNIFORM,
            outer_jumps: std::mem::take(&mut self.jumps),
            outer_targets: self.targets,
            carried,
        });
        end
    }

    fn enter_branches(&mut self, inst: Inst, condition: Node) {
        self.branch_on(inst, condition);
        let end = self.open(inst, Vec::new());
        if self.module.op(inst) == Op::Switch {
            self.targets.of_break = end;
        }
    }

    fn enter_loop(&mut self, inst: Inst) {
        let graph = &mut self.all.graph;
        let mut start_from = |first: Node| {
            let start = graph.add(Role::Start);
            graph.depend(start, first);
            start
        };
        self.control = start_from(self.control);
        let mut written = self.writes[self.writes_in[&inst].clone()].to_vec();
        written.retain(|&variable| variable < self.variables.count());
        written.sort_unstable();
        written.dedup();
        let mut carried = Vec::new();
        for variable in written {
            let start = start_from(self.variables.get(variable));
            self.variables.set(variable, start);
            carried.push((variable, start));
        }
        self.targets.of_break = self.open(inst, carried);
        // The continuing block sees the variables of the body too.
        self.targets.of_continue = self.open_meeting(Variable::MAX);
    }

    fn arrive(&mut self, meeting: usize) {
        self.variables.arrive(&mut self.meetings[meeting], &mut self.all.graph);
    }

    fn terminator(&mut self, inst: Inst, operand: Node) {
        match self.module.op(inst) {
            Op::Break => {
                self.jumps.breaks = true;
                self.arrive(self.targets.of_break);
            }
            Op::Continue => {
                self.jumps.continues = true;
                self.arrive(self.targets.of_continue);
            }
            Op::Return => {
                self.jumps.returns = true;
                self.arrive(RETURNS);
                let returned = self.all.graph.join(operand, self.control);
                self.result = self.all.graph.join(self.result, returned);
            }
            Op::BreakIf => {
                self.branch_on(inst, operand);
                self.arrive(self.targets.of_break);
                self.repeat();
            }
            Op::Exit if self.is_continuing(self.module.block_of(inst)) => self.repeat(),
            Op::Exit => self.arrive(self.meetings.len() - 1),
            _ => {}
        }
    }

    fn is_continuing(&self, block: Block) -> bool {
        let is_in_loop = self.module.owner(block).is_some_and(|it| self.module.op(it) == Op::Loop);
        is_in_loop && self.module.next_block(block).is_none()
    }

    /// Makes the start of the innermost loop depend on the end of an iteration.
    fn repeat(&mut self) {
        let Some(the_loop) = self.constructs.last() else { return };
        self.all.graph.depend(the_loop.control_inside, self.control);
        for &(variable, start) in &the_loop.carried {
            self.all.graph.depend(start, self.variables.get(variable));
        }
    }

    fn rewind_to_last_meeting(&mut self) {
        let own = self.meetings.len() - 1;
        let open = [own, self.targets.of_break, self.targets.of_continue, RETURNS];
        self.variables.rewind(&mut self.meetings, own, &open);
    }

    /// Closes the innermost meeting, and tells whether any path leads there.
    fn resume_at_last_meeting(&mut self) -> bool {
        self.rewind_to_last_meeting();
        let Some(meeting) = self.meetings.pop() else { return false };
        let is_reached = meeting.is_reached;
        self.variables.resume(meeting);
        is_reached
    }

    /// Ends a block, and any that control cannot go on in. Returns the step to go on after.
    fn leave(&mut self, mut block: Block) -> Step {
        while let Some(construct) = self.constructs.last_mut() {
            construct.control_after = self.all.graph.join(construct.control_after, self.control);
            let (inst, end, inside) = (construct.inst, construct.end, construct.control_inside);
            let is_loop = self.module.op(inst) == Op::Loop;
            match self.module.next_block(block) {
                Some(continuing) if is_loop => {
                    let is_reached = self.resume_at_last_meeting();
                    self.targets.of_continue = end;
                    if is_reached {
                        break;
                    }
                    block = continuing;
                }
                Some(_) => {
                    self.rewind_to_last_meeting();
                    self.control = inside;
                    break;
                }
                None if self.close() => break,
                None => block = self.module.block_of(inst),
            }
        }
        Step::Leave(block)
    }

    /// Ends the innermost construct, and tells whether control can go on after it.
    fn close(&mut self) -> bool {
        let Some(construct) = self.constructs.pop() else { return false };
        self.targets = construct.outer_targets;
        let Jumps { breaks, continues, returns } = self.jumps;
        let op = self.module.op(construct.inst);
        let out = Jumps {
            breaks: breaks && op == Op::If,
            continues: continues && op != Op::Loop,
            returns,
        };
        // Invocations come together again, unless some may have jumped past this point.
        let has_jumps = out != Jumps::default();
        self.control = if has_jumps { construct.control_after } else { construct.control_before };
        let outer = construct.outer_jumps;
        self.jumps = Jumps {
            breaks: outer.breaks || out.breaks,
            continues: outer.continues || out.continues,
            returns: outer.returns || out.returns,
        };
        self.resume_at_last_meeting()
    }
}
