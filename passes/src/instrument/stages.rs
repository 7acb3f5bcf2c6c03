//! Keeping instrumentation out of the vertex stage, which in WebGPU cannot write a buffer.

use shaderpass::prelude::*;

/// The instructions that pass a test: those that may be instrumented, and those of a vertex stage.
///
/// A function that holds one and that both kinds of stage reach is copied for the vertex stage.
pub fn find_sites(module: &mut Module, is_site: impl Fn(&Module, Inst) -> bool) -> [Vec<Inst>; 2] {
    let calls = module.analysis::<CallGraph>();
    let mut matters = Table::<Function, bool>::new();
    let holders = module.find_where(&is_site).into_iter().filter_map(|it| module.function_of(it));
    for function in calls.reaching(holders) {
        matters[function] = true;
    }
    let mut is_of_vertex = Table::<Function, bool>::new();
    for &function in calls.callees_first().iter().rev().filter(|&&it| matters[it]) {
        match calls.stages(function)[..] {
            [Stage::Vertex] => is_of_vertex[function] = true,
            ref stages if stages.contains(&Stage::Vertex) => {
                let copy = copy_for(module, function, &is_of_vertex);
                is_of_vertex[copy] = true;
            }
            _ => {}
        }
    }
    let mut sites = [Vec::new(), Vec::new()];
    for function in module.functions() {
        let own = module.walk(module.body(function)).filter(|&inst| is_site(module, inst));
        sites[usize::from(is_of_vertex[function])].extend(own);
    }
    sites
}

/// [`find_sites`], with a remark on each vertex stage in place of its instructions.
pub fn sites_outside_vertex_stages(
    module: &mut Module,
    is_site: impl Fn(&Module, Inst) -> bool,
) -> Vec<Inst> {
    for entry in module.entry_points_of(Stage::Vertex) {
        module.remark(entry, "left alone, since a vertex stage cannot write a buffer");
    }
    let [sites, _] = find_sites(module, is_site);
    sites
}

/// Copies a function, and has these callers call the copy.
fn copy_for(module: &mut Module, function: Function, callers: &Table<Function, bool>) -> Function {
    let name = format!("{}_for_vertex", module.function_name(function));
    let copy = module.add_function(&name, module.result_type(function));
    module.set_function_origin(copy, module.function_origin(function));
    for filter in module.diagnostic_filters(Some(function)).to_vec() {
        module.add_diagnostic_filter(Some(copy), filter);
    }
    for param in module.params(function) {
        let name = module.name(param).unwrap_or("").to_owned();
        module.add_param(copy, &name, module.ty(param));
    }
    module.copy_body(function, copy, &module.params(copy));
    module.rewrite_each(module.calls_to(function), |b, call: Call| {
        if !callers[b.function()?] {
            return None;
        }
        if let Some((old, new)) = call.result.zip(b.call(copy, &call.args)) {
            b.replace_uses(old, new);
        }
        b.remove(call.inst);
        None
    });
    copy
}
