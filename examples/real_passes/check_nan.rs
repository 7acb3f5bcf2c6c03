//! Instrumenting each instruction of a kind, with its line in the shader.

use shaderpass::prelude::*;

/// Records the line of the first float operation that gives NaN or infinity, and returns where.
///
/// Code that a vertex stage reaches is left alone, since that may not write a buffer.
#[pass(changes_behavior)]
pub fn check_nan(module: &mut Module, #[option(default = 3)] group: u32) -> PassResult<Binding> {
    let (calls, word) = (module.analysis::<CallGraph>(), module.atomic_type(Scalar::U32));
    let first = module.add_resource("first_nan_line", group, word);
    module.rewrite(|b, inst: Inst| {
        let value = b.result(inst)?;
        let computes = matches!(b.op(inst), Op::Binary(_) | Op::Builtin(_));
        let is_float = b.ty(value).as_lanes().is_some_and(|(scalar, _)| scalar.is_float());
        if computes && is_float && !calls.stages(b.function()?).contains(&Stage::Vertex) {
            let line = b.place(inst)?.line;
            let is_bad = b.any(b.or(b.is_nan(value), b.is_inf(value)));
            b.if_then(is_bad, || _ = b.atomic_compare_exchange_weak(first, 0, line));
            b.count("sites", 1);
        }
        None
    });
    Ok(module.attributes(first).binding.expect("a resource has a binding"))
}
