//! Filling in a [`Reflection`].

use std::borrow::Cow;

use super::*;
use crate::ir::{
    self, AccessMode, AddressSpace, Binding, Dimension, Function, IoField, Literal, Module, Op,
    Stage, Table, TextureClass, Type, TypeKind, Value,
};

impl Reflection {
    /// The interface of a valid module.
    pub fn of(module: &Module) -> Self {
        let (frozen, overrides) = with_defaults(module);
        let module = &*frozen;
        let used = module.globals_used_by_entry_points(|_, _| true);
        let mut stages = Table::<Value, Vec<&'static str>>::new();
        for &stage in Stage::ALL {
            let of_stage = used.iter().filter(|(entry, _)| module.stage(*entry) == Some(stage));
            for &var in of_stage.flat_map(|(_, vars)| vars) {
                if !stages[var].contains(&stage.name()) {
                    stages[var].push(stage.name());
                }
            }
        }
        let (mut resources, mut immediates) = (Vec::new(), Vec::new());
        for var in module.globals() {
            let stages = std::mem::take(&mut stages[var]);
            if let Some(at) = module.attributes(var).binding {
                resources.push(resource(module, var, at, stages));
            } else if let Some(to) = module.target(var)
                && to.space == AddressSpace::Immediate
            {
                let (r#type, size) = (module.type_name(to.pointee), module.size_of(to.pointee));
                immediates.push(Immediates { name: name_of(module, var), r#type, size, stages });
            }
        }
        resources.sort_by_key(|it| (it.group, it.binding));
        let entry_points = used.iter().map(|(it, vars)| entry_point(module, *it, vars)).collect();
        Self { format: 1, entry_points, resources, immediates, structs: structs(module), overrides }
    }
}

fn name_of(module: &Module, value: Value) -> String {
    module.name(value).unwrap_or("").to_owned()
}

/// The module with each override replaced by its default, and those overrides.
fn with_defaults(module: &Module) -> (Cow<'_, Module>, Vec<Override>) {
    let mut overrides = Vec::new();
    if module.find_all::<ir::Override>().is_empty() {
        return (Cow::Borrowed(module), overrides);
    }
    let mut module = module.clone();
    for inst in module.insts(module.root()) {
        let Some(result) = module.result(inst) else { continue };
        let constant = match module.view::<ir::Override>(inst) {
            Some(ir::Override { default, .. }) => {
                overrides.push(Override {
                    name: name_of(&module, result),
                    id: module.attributes(result).override_id(),
                    r#type: module.type_name(module.ty(result)),
                    default: default.and_then(|it| module.as_literal(it)).map(Literal::as_number),
                });
                default.filter(|&it| module.is_constant(it))
            }
            None if module.op(inst) == Op::Var => None,
            None => module.evaluate(inst),
        };
        if let Some(constant) = constant {
            module.replace_uses(result, constant);
        }
    }
    (Cow::Owned(module), overrides)
}

fn entry_point(module: &Module, entry: Function, used: &[Value]) -> EntryPoint {
    let varying = |name: Option<String>, ty, io: ir::Io| Varying {
        name: name.unwrap_or_default(),
        r#type: module.type_name(ty),
        location: io.location,
        component: io.component,
        blend_source: io.blend_source,
        builtin: io.builtin.map(|it| it.name()),
        interpolation: io.interpolation.map(|it| it.name()),
        sampling: io.sampling.map(|it| it.name()),
    };
    let of_field = |IoField { name, ty, io, .. }| varying(name, ty, io);
    let mut inputs: Vec<_> = module.inputs(entry).into_iter().map(of_field).collect();
    let mut outputs: Vec<_> = module.outputs(entry).into_iter().map(of_field).collect();
    let mut resources = Vec::new();
    for &var in used {
        let attributes = module.attributes(var);
        if let Some(Binding { group, binding }) = attributes.binding {
            resources.push(UsedResource { name: name_of(module, var), group, binding });
        }
        // After `shader_io_spirv`, inputs and outputs are variables, or members of them.
        let (list, ty) = match module.target(var) {
            Some(to) if to.space == AddressSpace::Input => (&mut inputs, to.pointee),
            Some(to) if to.space == AddressSpace::Output => (&mut outputs, to.pointee),
            _ => continue,
        };
        if module.type_kind(ty) == TypeKind::Struct {
            list.extend(
                module.members(ty).into_iter().map(|it| varying(Some(it.name), it.ty, it.io)),
            );
        } else {
            list.push(varying(Some(name_of(module, var)), ty, attributes.io));
        }
    }
    resources.sort_by_key(|it| (it.group, it.binding));
    let workgroup_size = module.workgroup_size(entry).and_then(|[x, y, z]| {
        Some([module.as_index(x)?, module.as_index(y)?, module.as_index(z)?])
    });
    EntryPoint {
        name: module.function_name(entry).to_owned(),
        stage: module.stage(entry).map_or("", Stage::name),
        workgroup_size,
        inputs,
        outputs,
        resources,
    }
}

fn resource(module: &Module, var: Value, at: Binding, stages: Vec<&'static str>) -> Resource {
    let pointer = module.target(var);
    let whole = pointer.map_or(module.ty(var), |to| to.pointee);
    let one = module.resource_type(whole);
    let (mut access, mut texture) = (pointer.map_or(AccessMode::Read, |to| to.access), None);
    let kind = match module.type_kind(one) {
        TypeKind::Texture(kind) => {
            if let TextureClass::Storage(_, own) = kind.class {
                access = own;
            }
            texture = Some(view_of(kind, module.attributes(var).input_attachment));
            texture_kind(kind)
        }
        TypeKind::Sampler => "sampler",
        TypeKind::ComparisonSampler => "comparison_sampler",
        TypeKind::AccelerationStructure { .. } => "acceleration_structure",
        _ if pointer.is_some_and(|to| to.space == AddressSpace::Uniform) => "uniform_buffer",
        _ => "storage_buffer",
    };
    Resource {
        name: name_of(module, var),
        group: at.group,
        binding: at.binding,
        kind,
        access: access.name(),
        size: pointer.map(|_| module.size_of(one)),
        r#type: module.type_name(one),
        count: (one != whole).then(|| module.element_count(whole).unwrap_or(0)),
        stages,
        texture,
    }
}

fn texture_kind(texture: ir::Texture) -> &'static str {
    match (texture.class, texture.dimension) {
        (TextureClass::External, _) => "external_texture",
        (_, Dimension::Attachment) => "input_attachment",
        (TextureClass::Storage(..), Dimension::Buffer) => "storage_texel_buffer",
        (TextureClass::Storage(..), _) => "storage_texture",
        (_, Dimension::Buffer) => "texel_buffer",
        _ => "texture",
    }
}

fn view_of(texture: ir::Texture, attachment: Option<u32>) -> Texture {
    let shape = match texture.dimension {
        Dimension::Attachment => Dimension::D2,
        dimension => dimension,
    };
    let sample_type = match texture.scalar() {
        _ if texture.class == TextureClass::Depth => "depth",
        scalar if scalar.is_float() => "float",
        scalar if scalar.is_unsigned() => "uint",
        _ => "sint",
    };
    Texture {
        dimension: format!("{shape}{}", if texture.arrayed { "_array" } else { "" }),
        sample_type,
        multisampled: texture.multisampled,
        format: match texture.class {
            TextureClass::Storage(format, _) if !format.is_unknown() => Some(format.name()),
            _ => None,
        },
        attachment,
    }
}

fn structs(module: &Module) -> Vec<Struct> {
    let mut is_shared = Table::<Type, bool>::new();
    for to in module.globals().into_iter().filter_map(|var| module.target(var)) {
        is_shared[to.pointee] |= to.space.is_host_shared();
    }
    for ty in module.types().rev() {
        if is_shared[ty] {
            for part in module.type_parts(ty) {
                is_shared[part] = true;
            }
        }
    }
    let member = |ty, (index, member): (u32, ir::Member)| Member {
        name: member.name,
        r#type: module.type_name(member.ty),
        offset: module.offset_of(ty, index).unwrap_or(0),
        size: module.size_of(member.ty),
        stride: match module.type_kind(member.ty) {
            TypeKind::Array { stride, .. } => Some(stride),
            TypeKind::Matrix(..) => module.element_offset(member.ty, 1),
            _ => None,
        },
    };
    let layout = |ty| Struct {
        name: module.type_name(ty),
        size: module.size_of(ty),
        align: module.align_of(ty),
        members: (0..).zip(module.members(ty)).map(|it| member(ty, it)).collect(),
    };
    module.structs().into_iter().filter(|&ty| is_shared[ty]).map(layout).collect()
}
