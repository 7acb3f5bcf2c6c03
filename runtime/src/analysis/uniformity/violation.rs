//! The calls that a browser refuses for lack of uniformity, and the messages about them.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::flow::Dependences;
use super::graph::{Caught, Graph, Node, Role, Scope, Source, Spread};
use super::{Uniformity, sources};
use crate::diagnostic::Diagnostic;
use crate::internals::Convergence;
use crate::ir::{AddressSpace, BuiltinFn, Inst, Module, Op, Origin, Severity, TypeKind, Value};

/// How many steps a chain shows, besides its last branch and its source.
const SHOWN_STEPS: usize = 6;

/// Why a builtin function needs uniformity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UniformityRule {
    /// It takes a derivative, as `textureSample` does.
    Derivative,
    /// It is an operation of a subgroup or a quad.
    Subgroup,
    /// It waits for the whole workgroup.
    Barrier,
}

impl UniformityRule {
    /// The rule that a call breaks if it is not reached uniformly. Most functions have none.
    pub const fn of(function: BuiltinFn) -> Option<Self> {
        match function.convergence() {
            Convergence::Anywhere => None,
            Convergence::Quad => Some(Self::Derivative),
            Convergence::Subgroup => Some(Self::Subgroup),
            Convergence::Workgroup => Some(Self::Barrier),
        }
    }

    /// The name in a diagnostic filter. The rule for barriers cannot be filtered.
    pub const fn filter_name(self) -> Option<&'static str> {
        match self {
            Self::Derivative => Some("derivative_uniformity"),
            Self::Subgroup => Some("subgroup_uniformity"),
            Self::Barrier => None,
        }
    }
}

/// A builtin call that needs uniformity and may not have it.
#[derive(Clone, Debug)]
pub struct UniformityViolation {
    trigger: Inst,
    rule: UniformityRule,
    severity: Severity,
    /// The argument that is divergent, where control is not.
    argument: Option<usize>,
    /// From the call back to the source.
    chain: Vec<Role>,
}

impl Uniformity {
    /// The calls that break WGSL's rules of uniformity, in the order of their instructions, with
    /// the severities that the diagnostic filters of the module and its functions give them.
    ///
    /// Of several calls behind one divergent branch, only the first is listed. It costs next to
    /// nothing where no call needs uniformity.
    pub fn violations(module: &Module) -> Vec<UniformityViolation> {
        Self::violations_with(module, |_, _| None)
    }

    /// [`violations`](Self::violations), with filters that the IR does not hold, such as those on
    /// statements. Where `filter` gives a severity for a call, that wins.
    pub fn violations_with(
        module: &Module,
        filter: impl Fn(Inst, UniformityRule) -> Option<Severity>,
    ) -> Vec<UniformityViolation> {
        if !module.insts.ids().any(|inst| demand_of(module, inst).is_some()) {
            return Vec::new();
        }
        let Dependences { graph, values, control, mut demands, .. } = Dependences::of(module);
        let in_group = LazyCell::new(|| graph.spread(Scope::Group));
        let in_subgroup = LazyCell::new(|| graph.spread(Scope::Subgroup));
        let mut blamed = FxHashSet::default();
        let mut violations = Vec::new();
        demands.sort_unstable();
        for trigger in demands {
            let Some((function, rule)) = demand_of(module, trigger) else { continue };
            let spread = if rule == UniformityRule::Subgroup { &*in_subgroup } else { &*in_group };
            let (node, argument) = match sources::uniform_argument(function) {
                Some(index) if !spread.is_divergent(control[trigger]) => {
                    let Some(&argument) = module.operands(trigger).get(index) else { continue };
                    (values[argument], Some(index))
                }
                _ => (control[trigger], None),
            };
            if !spread.is_divergent(node) {
                continue;
            }
            let severity = severity_of(module, trigger, rule, &filter);
            let caught = spread.caught(node).through(node, graph[node]);
            let culprit = if argument.is_some() { node } else { caught.branch };
            if severity != Severity::Off && blamed.insert((culprit, severity)) {
                let chain = chain(&graph, spread, caught);
                violations.push(UniformityViolation { trigger, rule, severity, argument, chain });
            }
        }
        violations
    }
}

fn demand_of(module: &Module, inst: Inst) -> Option<(BuiltinFn, UniformityRule)> {
    let Op::Builtin(function) = module.op(inst) else { return None };
    Some((function, UniformityRule::of(function)?))
}

fn severity_of(
    module: &Module,
    call: Inst,
    rule: UniformityRule,
    filter: impl Fn(Inst, UniformityRule) -> Option<Severity>,
) -> Severity {
    let Some(name) = rule.filter_name() else { return Severity::Error };
    let declared = |scope| {
        let mut filters = module.diagnostic_filters(scope).iter();
        filters.find(|it| it.rule == name).map(|it| it.severity)
    };
    filter(call, rule)
        .or_else(|| declared(module.function_of(call)))
        .or_else(|| declared(None))
        .unwrap_or(Severity::Error)
}

fn chain(graph: &Graph, spread: &Spread, caught: Caught) -> Vec<Role> {
    let mut nodes = Vec::new();
    let mut step = caught.step;
    while step != Node::UNIFORM && nodes.len() < SHOWN_STEPS {
        nodes.push(step);
        step = spread.caught(step).step;
    }
    if caught.branch != Node::UNIFORM && !nodes.contains(&caught.branch) {
        nodes.push(caught.branch);
    }
    nodes.push(caught.source);
    nodes.into_iter().map(|node| graph[node]).collect()
}

impl UniformityViolation {
    /// The builtin call.
    pub fn trigger(&self) -> Inst {
        self.trigger
    }

    /// The rule that it breaks.
    pub fn rule(&self) -> UniformityRule {
        self.rule
    }

    /// How serious it is. A browser refuses a module for an error alone.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A message that shows the call, and the chain back to the divergent value.
    pub fn diagnostic(&self, module: &Module) -> Diagnostic {
        let name = module.op(self.trigger).name();
        let whom = match self.rule {
            UniformityRule::Derivative => "neighbouring fragments",
            UniformityRule::Subgroup => "the invocations of a subgroup",
            UniformityRule::Barrier => "the invocations of a workgroup",
        };
        let (message, label) = match self.argument {
            None => (
                format!("`{name}` must be called in uniform control flow"),
                format!("{whom} may not all get here"),
            ),
            Some(index) => (
                format!("the {} argument of `{name}` must be uniform", ["first", "second"][index]),
                format!("it may differ between {whom}"),
            ),
        };
        let mut diagnostic = Diagnostic::new(message).with_severity(self.severity).at(
            module.source(),
            module.origin(self.trigger),
            &label,
        );
        for (origin, label) in self.chain.iter().filter_map(|&step| describe(module, step)) {
            diagnostic = match (origin, module.source()) {
                (Origin::Unknown, _) | (Origin::Shader { .. }, None) => diagnostic.note(label),
                (_, source) => diagnostic.at(source, origin, &label),
            };
        }
        match self.rule.filter_name() {
            Some(filter) if self.severity == Severity::Error => diagnostic
                .note(format_args!("if this is meant, write `diagnostic(off, {filter});`")),
            _ => diagnostic,
        }
    }
}

fn describe(module: &Module, step: Role) -> Option<(Origin, String)> {
    let callee = |call| match module.op(call) {
        Op::Call(callee) => module.function_name(callee),
        op => op.name(),
    };
    let (inst, label) = match step {
        Role::Join | Role::Start | Role::Given(_) => return None,
        Role::Source(Source::Param(entry, param), _) => {
            return Some((module.function_origin(entry), describe_input(module, param)));
        }
        Role::Source(Source::Inst(inst), _) => (inst, describe_source(module, inst)),
        Role::Branch(inst) => (inst, "invocations may take different paths here".into()),
        Role::Call(call) => {
            (call, format!("they may not all get to this call of `{}`", callee(call)))
        }
        Role::Argument(call) => {
            (call, format!("`{}` is given a value that may differ", callee(call)))
        }
        Role::Returned(call) => {
            (call, format!("`{}` gives back a value that may differ", callee(call)))
        }
        Role::Write(inst) => {
            let pointer = match module.op(inst) {
                Op::Var => module.result(inst)?,
                Op::Store => *module.operands(inst).first()?,
                _ => {
                    return Some((
                        module.origin(inst),
                        format!("what `{}` writes may differ", callee(inst)),
                    ));
                }
            };
            // One without a name is a reader's own, such as that of `&&`.
            let name = module.name(module.access_path(pointer).0)?;
            (inst, format!("`{name}` may differ after this"))
        }
    };
    Some((module.origin(inst), label))
}

fn describe_input(module: &Module, input: Value) -> String {
    let name = module.name(input).map_or("an input".into(), |name| format!("`{name}`"));
    if module.type_kind(module.ty(input)) == TypeKind::Struct {
        format!("a member of {name} differs between invocations, and a struct is judged as a whole")
    } else {
        format!("{name} differs between invocations")
    }
}

fn describe_source(module: &Module, inst: Inst) -> String {
    match (module.op(inst), module.result(inst), module.operands(inst)) {
        (Op::Var, Some(var), _) => describe_input(module, var),
        (Op::Load, _, &[pointer]) => {
            let name = module.name(module.access_path(pointer).0);
            let name = name.map_or("this".into(), |name| format!("`{name}`"));
            match module.target(pointer).map(|to| to.space) {
                Some(AddressSpace::Private) => {
                    format!("{name} is private, so each invocation has its own")
                }
                _ => format!("{name} can be written, so invocations may read different values"),
            }
        }
        (op, ..) => format!("the result of `{}` may differ between invocations", op.name()),
    }
}
