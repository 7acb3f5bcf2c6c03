use shaderpass::prelude::*;

use super::binding_change::{BindingChange, require_free};
use crate::specialize_pointer_arguments;

/// Replaces the inputs and outputs that WebGPU lacks, and returns what the host must bind for them.
///
/// An input attachment becomes a texture that is loaded at the fragment's position. The base vertex
/// and the base instance come from a uniform buffer. A point size is dropped, with a warning,
/// since a point in WebGPU is one pixel.
#[pass(changes_behavior)]
pub fn replace_vulkan_io(
    module: &mut Module,
    /// Where the two `u32` of the base vertex and the base instance are bound.
    #[option(default = Binding { group: 0, binding: 998 })]
    first_indices: Binding,
) -> PassResult<Vec<BindingChange>> {
    let mut changes = load_attachments_as_textures(module)?;
    changes.extend(supply_first_indices(module, first_indices)?);
    for entry in module.entry_points() {
        drop_point_size(module, entry);
    }
    Ok(changes)
}

fn load_attachments_as_textures(module: &mut Module) -> PassResult<Vec<BindingChange>> {
    let mut attachments = Vec::new();
    for var in module.globals() {
        if let TypeKind::Texture(texture) = module.type_kind(module.ty(var))
            && let (Dimension::Attachment, Some(at)) =
                (texture.dimension, module.attributes(var).binding)
        {
            attachments.push((var, texture, at));
        }
    }
    if attachments.is_empty() {
        return Ok(Vec::new());
    }
    specialize_pointer_arguments(module)?;
    let pixel = module.add_global("pixel", AddressSpace::Private, Type::VEC2I);
    for entry in module.entry_points_of(Stage::Fragment) {
        let b = module.at_start(entry);
        let position = b.add_input(entry, "position", Type::VEC4F, Builtin::Position);
        let set = || b.store(pixel, b.convert(b.swizzle(position, "xy"), Scalar::I32));
        b.at(b.def(position).map_or(Position::Start(b.body(entry)), Position::After), set);
    }
    let mut changes = Vec::new();
    for (var, mut texture, at) in attachments {
        texture.dimension = Dimension::D2;
        let ty = module.texture_type(texture);
        module.set_variable_type(var, ty);
        module.edit_attributes(var, |attributes| attributes.input_attachment = None);
        let loads = module.uses(var).into_iter().map(|user| user.inst).collect();
        module.rewrite_each(loads, |b, call: BuiltinCall| {
            b.wrap_operand(call.inst, 1, |offset| {
                let here = b.load(pixel);
                if b.is_zero(offset) { here } else { b.add(here, b.convert(offset, Scalar::I32)) }
            });
            b.set_argument(call.inst, "level", b.operand(0));
            None
        });
        changes.push(BindingChange::bind(module, var, None, at, "the attachment as a texture"));
    }
    Ok(changes)
}

fn supply_first_indices(module: &mut Module, at: Binding) -> PassResult<Option<BindingChange>> {
    let mut params = Vec::new();
    for entry in module.entry_points() {
        for (lane, builtin) in [(0_u32, Builtin::BaseVertex), (1, Builtin::BaseInstance)] {
            if let Some(IoField { param: Some(param), member: None, .. }) =
                module.find_input(entry, builtin)
            {
                params.push((entry, param, lane));
            }
        }
    }
    if params.is_empty() {
        return Ok(None);
    }
    require_free(module, at, "first_indices")?;
    let buffer = module.add_global("first_indices", AddressSpace::Uniform, Type::VEC2U);
    for (entry, param, lane) in params {
        let b = module.at_start(entry);
        b.replace_uses(param, b.load(b.access(buffer, [lane])));
        module.remove_param(param);
    }
    let what = "a uniform buffer with two `u32`, the draw's base vertex and first instance";
    Ok(Some(BindingChange::bind(module, buffer, None, at, what)))
}

fn drop_point_size(module: &mut Module, entry: Function) {
    let (Some(IoField { member: Some(dropped), .. }), Some(old)) =
        (module.find_output(entry, Builtin::PointSize), module.result_type(entry))
    else {
        return;
    };
    let mut members = module.members(old);
    let kept: Vec<_> = (0..members.len() as u32).filter(|&index| index != dropped).collect();
    members.remove(dropped as usize);
    let members = members.into_iter().map(|it| Member::new(it.name, it.ty).with_io(it.io));
    let new = module.add_struct("Outputs", members);
    module.set_result(entry, Some(new), Io::NONE);
    module.clear_member_io(old);
    for exit in module.returns(entry) {
        module.wrap_operand(exit, 0, |b, whole| {
            b.construct(new, kept.iter().map(|&index| b.access(whole, [index])))
        });
    }
    module.warn(entry, "the point size is dropped: a point in WebGPU is one pixel");
}
