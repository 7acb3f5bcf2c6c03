//! Changing resources, and the arguments of the calls that use them.

use shaderpass::prelude::*;

/// Replaces every `texture_2d<f32>` by an element of one binding array, or by a layer of one array
/// texture. The uniform buffer `texture_ids` says which.
#[pass(changes_behavior)]
pub fn bindless(
    module: &mut Module,
    #[option(default = 3)] group: u32,
    #[option(default)] layers: bool,
) -> PassResult {
    specialize_pointer_arguments(module)?;
    let plain = Texture::new(Dimension::D2, TextureClass::Sampled(Scalar::F32));
    let [flat, layered] = [plain, plain.with_layers()].map(|it| module.texture_type(it));
    let textures: Vec<_> = module.globals().into_iter().filter(|&g| module.ty(g) == flat).collect();
    if textures.is_empty() {
        return Ok(());
    }
    let heap_type = if layers { layered } else { module.binding_array_type(flat, 1024) };
    let heap = module.add_resource("heap", group, heap_type);
    let ids = module.array_type(Type::VEC4U, textures.len() as u32);
    let ids = module.add_uniform("texture_ids", group, ids);
    for (slot, texture) in (0u32..).zip(textures) {
        module.set_variable_type(texture, module.resource_type(heap_type));
        for Use { inst, index } in module.uses(texture) {
            let b = module.before(inst);
            let id = b.load(b.access(ids, [slot, 0]));
            b.set_operand(inst, index, if layers { heap } else { b.access(heap, [id]) });
            b.set_argument(inst, "layer", id);
        }
        module.remove(module.def(texture).expect("a variable is an instruction"));
        module.count("textures", 1);
    }
    Ok(())
}
