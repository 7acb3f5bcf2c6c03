//! What each stage may use.

use rustc_hash::FxHashMap;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::internals::Family;
use shaderpass_runtime::prelude::*;

/// What only a browser forbids: the first fault of each kind.
pub fn check(module: &Module) -> Vec<Diagnostic> {
    let calls = module.analysis::<CallGraph>();
    let by_stage = [Stage::Vertex, Stage::Fragment].map(|stage| check_stage(module, &calls, stage));
    by_stage.into_iter().flatten().chain(check_slots(module, &calls)).collect()
}

/// Something that the IR too allows in one stage only, with an entry point of another.
pub fn reached_by_wrong_stage(module: &Module) -> Option<Diagnostic> {
    let calls = module.analysis::<CallGraph>();
    for &stage in Stage::ALL {
        let is_entry = |function: &Function| module.stage(*function) == Some(stage);
        for function in calls.reachable_from(module.entry_points().into_iter().filter(is_entry)) {
            for inst in module.walk(module.body(function)) {
                let Some(only) = only_stage(module.op(inst)).filter(|&only| only != stage) else {
                    continue;
                };
                let entry = calls.reaching([function]).into_iter().find(is_entry)?;
                let (what, name) = (module.op(inst).name(), module.function_name(entry));
                let message = format!(
                    "`{what}` is for {only} shaders, but the {stage} shader `{name}` reaches it"
                );
                let error = Diagnostic::new(message).at(module.source(), module.origin(inst), "");
                return Some(error.at(module.source(), module.function_origin(entry), "from here"));
            }
        }
    }
    None
}

fn only_stage(op: Op) -> Option<Stage> {
    match op {
        Op::Discard => Some(Stage::Fragment),
        Op::Builtin(function) => function.signature().stage,
        _ => None,
    }
}

fn check_stage(module: &Module, calls: &CallGraph, stage: Stage) -> Option<Diagnostic> {
    let entries =
        module.entry_points().into_iter().filter(|&entry| module.stage(entry) == Some(stage));
    let mut reached =
        calls.reachable_from(entries).into_iter().flat_map(|it| module.walk(module.body(it)));
    reached.find_map(|inst| {
        let what = match module.op(inst) {
            Op::Builtin(function)
                if stage == Stage::Vertex && function.family() == Family::Subgroup =>
            {
                format!("`{function}`")
            }
            _ => module
                .operands(inst)
                .iter()
                .find_map(|&it| forbidden_variable(module, it, stage))?,
        };
        let message = format!("a {stage} shader cannot use {what}");
        Some(Diagnostic::new(message).at(module.source(), module.origin(inst), ""))
    })
}

fn forbidden_variable(module: &Module, value: Value, stage: Stage) -> Option<String> {
    let kind = match module.type_kind(module.resource_type(module.ty(value))) {
        TypeKind::Pointer(Pointer { space: AddressSpace::Workgroup, .. }) => "`workgroup` memory",
        _ if stage != Stage::Vertex => return None,
        TypeKind::Pointer(Pointer { space: AddressSpace::Storage, access, .. })
            if access.writes() =>
        {
            "a `read_write` buffer"
        }
        TypeKind::Texture(Texture { class: TextureClass::Storage(_, access), .. })
            if access.writes() =>
        {
            "a texture that can be written"
        }
        _ => return None,
    };
    module
        .is_global(value)
        .then(|| format!("`{}`, which is {kind}", module.name(value).unwrap_or_default()))
}

/// An entry point has one variable at each binding, and one immediate.
fn check_slots(module: &Module, calls: &CallGraph) -> Option<Diagnostic> {
    let slot = |variable: Value| {
        let is_immediate =
            module.target(variable).is_some_and(|it| it.space == AddressSpace::Immediate);
        let binding = module.attributes(variable).binding;
        (is_immediate || binding.is_some()).then_some((variable, binding))
    };
    let variables: Vec<_> = module.globals().into_iter().filter_map(slot).collect();
    let mut sharers = FxHashMap::<_, usize>::default();
    for &(_, binding) in &variables {
        *sharers.entry(binding).or_default() += 1;
    }
    let mut taken = FxHashMap::default();
    for (variable, binding) in variables.into_iter().filter(|(_, binding)| sharers[binding] > 1) {
        let users =
            module.uses(variable).into_iter().filter_map(|user| module.function_of(user.inst));
        for entry in calls.reaching(users).into_iter().filter(|&it| module.stage(it).is_some()) {
            let Some(other) = taken.insert((entry, binding), variable) else { continue };
            let [first, second] = [other, variable].map(|it| module.name(it).unwrap_or_default());
            let both = match binding {
                Some(Binding { group, binding }) => format!("at group {group}, binding {binding}"),
                None => "`immediate`".to_owned(),
            };
            let name = module.function_name(entry);
            let error = Diagnostic::new(format!(
                "`{name}` uses `{first}` and `{second}`, which are both {both}"
            ));
            return Some(error.at(module.source(), module.function_origin(entry), ""));
        }
    }
    None
}
