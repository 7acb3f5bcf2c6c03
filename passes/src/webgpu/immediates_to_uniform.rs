use shaderpass::prelude::*;

use super::binding_change::{BindingChange, require_free};

/// Moves immediates, or push constants, to a uniform buffer with the same bytes, and says where.
///
/// The default is the last binding that WebGPU has in group 0. It does not depend on the shader, so
/// all stages of a pipeline agree on it.
#[pass(allows(any), moves_bindings)]
pub fn immediates_to_uniform(
    module: &mut Module,
    /// Where the buffer is bound.
    #[option(default = Binding { group: 0, binding: 999 })]
    at: Binding,
) -> PassResult<Vec<BindingChange>> {
    let vars = module.globals_in(AddressSpace::Immediate);
    if !vars.is_empty() {
        require_free(module, at, "at")?;
        module.replace_address_space(AddressSpace::Immediate, AddressSpace::Uniform);
    }
    let what = "a uniform buffer with the push constants";
    Ok(vars.into_iter().map(|var| BindingChange::bind(module, var, None, at, what)).collect())
}
