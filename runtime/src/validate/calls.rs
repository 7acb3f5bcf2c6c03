//! The rules that span functions: recursion, stages, and the resources of each entry point.

use rustc_hash::FxHashMap;

use super::{Checked, function_fault, inst_fault};
use crate::analysis::CallGraph;
use crate::ir::{Binding, Fault, Function, Inst, Module, Op, Stage, Table, Value};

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
    for &stage in Stage::ALL.iter().filter(|_| !staged.is_empty()) {
        let entries = module.function_iter().filter(|&entry| module.stage(entry) == Some(stage));
        let mut runs = Table::<Function, bool>::new();
        calls.reachable_from(entries).into_iter().for_each(|function| runs[function] = true);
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

fn check_bindings(module: &Module, calls: &CallGraph) -> Checked {
    let globals = module.globals().into_iter();
    let resources: Vec<(Value, Binding)> =
        globals.filter_map(|var| Some((var, module.attributes(var).binding?))).collect();
    let mut sharers = FxHashMap::<Binding, usize>::default();
    resources.iter().for_each(|&(_, binding)| *sharers.entry(binding).or_default() += 1);
    let mut bound = FxHashMap::default();
    for (var, at) in resources.into_iter().filter(|(_, binding)| sharers[binding] > 1) {
        let users = module.use_iter(var).filter_map(|user| module.function_of(user.inst));
        for entry in
            calls.reaching(users).into_iter().filter(|&function| module.stage(function).is_some())
        {
            if let Some(other) = bound.insert((entry, at), var) {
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
        }
    }
    Ok(())
}
