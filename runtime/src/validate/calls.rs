//! The rules that span functions: recursion, stages, and the resources of each entry point.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Checked, function_fault, inst_fault};
use crate::analysis::CallGraph;
use crate::ir::{Binding, Fault, Function, Inst, Module, Op, Stage, Table, TypeKind, Value};

/// `staged` lists instructions that only one stage may run.
pub(super) fn check(module: &Module, staged: &[(Inst, Stage)]) -> Checked {
    let calls = module.analysis::<CallGraph>();
    check_recursion(module, &calls)?;
    check_stages(module, &calls, staged)?;
    check_bindings(module, &calls)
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

fn check_stages(module: &Module, calls: &CallGraph, staged: &[(Inst, Stage)]) -> Checked {
    if staged.is_empty() {
        return Ok(());
    }
    for &stage in Stage::ALL {
        let entries = module.function_iter().filter(|&entry| module.stage(entry) == Some(stage));
        let mut runs = Table::<Function, bool>::new();
        for function in calls.reachable_from(entries) {
            runs[function] = true;
        }
        let is_misplaced = |&&(inst, only): &&(Inst, Stage)| {
            only != stage && module.function_of(inst).is_some_and(|f| runs[f])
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

fn check_bindings(module: &Module, calls: &CallGraph) -> Checked {
    let globals = module.globals().into_iter().filter(|&var| !module.attributes(var).aliased);
    let resources: Vec<(Value, Binding)> =
        globals.filter_map(|var| Some((var, module.attributes(var).binding?))).collect();
    let mut sharers = FxHashMap::<Binding, usize>::default();
    for &(_, binding) in &resources {
        *sharers.entry(binding).or_default() += 1;
    }
    let mut bound = FxHashMap::<_, SmallVec<[Value; 2]>>::default();
    for (var, at) in resources.into_iter().filter(|(_, binding)| sharers[binding] > 1) {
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
