//! Moving a variable to another address space.

use shaderpass::prelude::*;

/// Moves push constants to a uniform buffer.
#[pass(moves_bindings)]
pub fn immediates_to_uniform(module: &mut Module, at: Binding) {
    for var in module.globals_in(AddressSpace::Immediate) {
        module.edit_attributes(var, |attributes| attributes.binding = Some(at));
    }
    module.replace_address_space(AddressSpace::Immediate, AddressSpace::Uniform);
}
