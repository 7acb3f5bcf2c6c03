//! A texture and the sampler at its binding, as the one variable that they are to Vulkan.

use rustc_hash::FxHashSet;
use shaderpass_runtime::prelude::*;

/// The textures that are declared as sampled images, and the samplers that are thus not declared.
pub fn combined_variables(module: &Module) -> FxHashSet<Value> {
    let mut combined = FxHashSet::default();
    let globals = module.globals();
    for &texture in &globals {
        let TypeKind::Texture(_) = module.type_kind(module.ty(texture)) else { continue };
        let Some(calls) = only_calls(module, texture) else { continue };
        let samplers = calls.iter().filter_map(|call| module.argument(call, "sampler"));
        if samplers.into_iter().any(|sampler| share_binding(module, texture, sampler)) {
            combined.insert(texture);
        }
    }
    for &sampler in &globals {
        let (TypeKind::Sampler | TypeKind::ComparisonSampler) =
            module.type_kind(module.ty(sampler))
        else {
            continue;
        };
        let Some(calls) = only_calls(module, sampler) else { continue };
        let is_its_own = |&arg: &Value| {
            arg != sampler && combined.contains(&arg) && share_binding(module, arg, sampler)
        };
        if !calls.is_empty() && calls.iter().all(|call| call.args.iter().any(is_its_own)) {
            combined.insert(sampler);
        }
    }
    combined
}

pub fn share_binding(module: &Module, texture: Value, sampler: Value) -> bool {
    let binding = module.attributes(texture).binding;
    binding.is_some() && module.attributes(sampler).binding == binding
}

/// The calls of builtins that use a value, if nothing else does.
fn only_calls(module: &Module, value: Value) -> Option<Vec<BuiltinCall>> {
    module.uses(value).into_iter().map(|it| module.view(it.inst)).collect()
}
