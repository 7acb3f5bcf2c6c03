//! A lint: it asks for an analysis, and warns. `--deny-warnings` makes that an error.

use shaderpass::prelude::*;

/// Warns of derivatives, implicit ones included, that a neighbour may not reach.
#[pass]
pub fn lint_derivatives(module: &mut Module, uniformity: &Uniformity) {
    for BuiltinCall { inst, function, .. } in module.find_all() {
        let takes_derivatives = UniformityRule::of(function) == Some(UniformityRule::Derivative);
        if takes_derivatives && !uniformity.is_reached_uniformly(inst) {
            module.warn(inst, format!("`{function}` in non-uniform control flow"));
        }
    }
}
