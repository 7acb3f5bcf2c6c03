use std::cell::LazyCell;

use shaderpass::prelude::*;

/// Passes matrices to functions by pointer, not by value.
///
/// Some Qualcomm Vulkan drivers crash on, or miscompile, a matrix passed by value. A parameter
/// that is a matrix, or holds one at any depth, becomes a pointer, and each call passes a fresh
/// copy. Results, builtin calls and entry points stay as they are. The idea is Tint's.
///
/// ```wgsl
/// fn first(m: mat2x2f) -> f32 { return m[0].x; }
/// ... first(a * b)
/// ```
///
/// becomes
///
/// ```wgsl
/// fn first(m: ptr<function, mat2x2f>) -> f32 { return (*m)[0].x; }
/// ... var m = a * b;
/// ... first(&m)
/// ```
#[pass(allows(ModuleScopeLets, ShaderIoVariables), ensures(no_matrix_by_value))]
pub fn pass_matrix_by_pointer(module: &mut Module) {
    // Each load goes to the top, so going backwards leaves them in the order of the parameters.
    let params = matrix_params(module);
    for &(function, _, param) in params.iter().rev() {
        let pointer = module.pointer_type(AddressSpace::Function, module.ty(param));
        module.set_param_type(param, pointer);
        if module.use_count(param) > 0 {
            let b = module.at_start(function);
            b.replace_uses(param, b.load(param));
        }
    }
    for (function, index, param) in params {
        let name = module.name(param).unwrap_or_default().to_owned();
        for call in module.calls_to(function) {
            module.wrap_operand(call, index, |b, argument| b.var(&name, argument));
        }
    }
}

/// Each parameter that holds a matrix, with its function and its position.
fn matrix_params(module: &Module) -> Vec<(Function, usize, Value)> {
    let holds_matrix = LazyCell::new(|| module.types_holding(Type::is_matrix));
    let functions = module.functions().into_iter().filter(|&f| module.stage(f).is_none());
    functions
        .flat_map(|f| module.params(f).into_iter().enumerate().map(move |(i, param)| (f, i, param)))
        .filter(|&(.., param)| holds_matrix[module.ty(param)])
        .collect()
}

fn no_matrix_by_value(module: &Module) -> PassResult {
    match matrix_params(module).first() {
        Some(&(function, ..)) => Err(PassError::new(format!(
            "`{}` takes a matrix by value",
            module.function_name(function)
        ))),
        None => Ok(()),
    }
}
