//! The rules that span functions: recursion, stages, and the resources of each entry point.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Checked, function_fault, inst_fault};
use crate::analysis::CallGraph;
use crate::ir::{Binding, Fault, Function, Inst, Module, Op, Stage, Table, TypeKind, Value};

/// `staged` lists instructions that only one stage may run.
pub(super) fn check(module: &Module, staged: &[(Inst, Stage)]) -> Checked {
    if !module.call_sites.is_empty() {
        check_recursion(module, &module.analysis())?;
    }
    check_stages(module, staged)?;
    check_bindings(module)
}

fn check_recursion(module: &Module, calls: &CallGraph) -> Checked {
    let mut rank = Table::<Function, usize>::new();
    for (position, &function) in calls.callees_first().iter().enumerate() {
        rank[function] = position;
    }
    // Only a cycle can put a callee after its caller.
    for &caller in calls.callees_first() {
        if let Some(&callee) =
            calls.callees(caller).iter().find(|&&callee| rank[callee] >= rank[caller])
        {
            let mut body = module.walk(module.body(caller));
            if let Some(call) = body.find(|&inst| module.op(inst) == Op::Call(callee)) {
                let message =
                    format!("`{}` calls itself through this call", module.function_name(callee));
                return Err(inst_fault(module, call, Fault::new(message)));
            }
        }
    }
    Ok(())
}

fn check_stages(module: &Module, staged: &[(Inst, Stage)]) -> Checked {
    for &stage in Stage::ALL {
        let is_foreign = |&(_, only): &(Inst, Stage)| only != stage;
        let has_stage = |function| module.stage(function) == Some(stage);
        if !staged.iter().any(is_foreign) || !module.function_iter().any(has_stage) {
            continue;
        }
        let calls = module.analysis::<CallGraph>();
        let is_misplaced = |it: &&(Inst, Stage)| {
            is_foreign(it)
                && module.function_of(it.0).is_some_and(|it| calls.is_in_stage(it, stage))
        };
        if let Some(&(inst, only)) = staged.iter().find(is_misplaced) {
            let message = format!("it is for {only} shaders, but a {stage} entry point reaches it");
            return Err(inst_fault(module, inst, Fault::new(message)));
        }
    }
    Ok(())
}

/// Whether these are a texture and a sampler, which one descriptor can hold together.
fn are_combined(module: &Module, first: Value, second: Value) -> bool {
    use TypeKind::{ComparisonSampler, Sampler, Texture};
    let kinds = [first, second].map(|var| module.type_kind(module.resource_type(module.ty(var))));
    matches!(
        kinds,
        [Texture(_), Sampler | ComparisonSampler] | [Sampler | ComparisonSampler, Texture(_)]
    )
}

/// The resources that share a binding, other than as a combined pair, in the order of declaration.
fn rivals(module: &Module) -> Vec<(Binding, usize, Value)> {
    let mut resources = SmallVec::<[_; 16]>::new();
    for (position, inst) in module.block_iter(module.root()).enumerate() {
        if let (Op::Var, Some(var)) = (module.op(inst), module.result(inst))
            && let Some(attributes) = module.attributes.get(&var)
            && let (Some(binding), false) = (attributes.binding, attributes.aliased)
        {
            resources.push((binding, position, var));
        }
    }
    resources.sort_unstable();
    let mut rivals = Vec::new();
    for sharers in resources.chunk_by(|a, b| a.0 == b.0) {
        match *sharers {
            [_] => {}
            [(.., first), (.., second)] if are_combined(module, first, second) => {}
            _ => rivals.extend(sharers),
        }
    }
    rivals.sort_unstable_by_key(|&(_, position, _)| position);
    rivals
}

fn check_bindings(module: &Module) -> Checked {
    let mut bound = FxHashMap::<_, SmallVec<[Value; 2]>>::default();
    for (at, _, var) in rivals(module) {
        let calls = module.analysis::<CallGraph>();
        let users = module.use_iter(var).filter_map(|user| module.function_of(user.inst));
        for entry in
            calls.reaching(users).into_iter().filter(|&function| module.stage(function).is_some())
        {
            let others = bound.entry((entry, at)).or_default();
            if let Some(&other) = others.iter().find(|&&other| !are_combined(module, other, var)) {
                let [first, second] = [other, var].map(|var| module.name(var).unwrap_or_default());
                let message = format!(
                    "it uses `{first}` and `{second}`, both at group {}, binding {}",
                    at.group, at.binding
                );
                return Err(function_fault(module, entry, message).at(
                    module.source(),
                    module.origin_of(var),
                    "",
                ));
            }
            others.push(var);
        }
    }
    Ok(())
}
