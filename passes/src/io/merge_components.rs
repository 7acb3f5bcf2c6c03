use shaderpass::prelude::*;

use super::entry_wrapper::{Interface, Target, name_of, wrap_entry_points};

/// Joins the inputs, and the outputs, that are components of one location into a vector.
///
/// Vulkan lets several variables share a location, and WGSL and HLSL do not. The vector fills its
/// location, so that two stages agree on it whichever parts they declare. If a module has any
/// component, each entry point becomes `<name>_inner`, and a wrapper takes its name. The WGSL and
/// HLSL writers run this pass by themselves.
///
/// ```sir
/// fn paint(@location(0) %uv: vec2f, @location(0) @component(3) %fog: f32)
/// ```
///
/// then gets `uv` and `fog` from the `xy` and the `w` of one `@location(0)` that is a `vec4f`.
#[pass(allows(any), changes_behavior)]
pub fn merge_components(module: &mut Module) -> PassResult {
    let mut has_components = false;
    for entry in module.entry_points() {
        for fields in [module.inputs(entry), module.outputs(entry)] {
            has_components |= fields.iter().any(|field| field.io.component.is_some());
            check_agreement(module, entry, &fields)?;
        }
    }
    if has_components {
        wrap_entry_points(module, declare);
    }
    Ok(())
}

fn share_location(a: Io, b: Io) -> bool {
    a.location.is_some() && (a.location, a.blend_source) == (b.location, b.blend_source)
}

/// One vector must be able to stand for all the parts of a location.
fn check_agreement(module: &Module, entry: Function, fields: &[IoField]) -> PassResult {
    let manner = |field: &IoField| {
        let kind = field.io.interpolation.unwrap_or(Interpolation::Perspective);
        let (scalar, _) = field.ty.as_lanes()?;
        let sampling = field.io.sampling.unwrap_or(Sampling::Center);
        let varies = scalar.is_float() && kind != Interpolation::Flat;
        Some((scalar.size(), varies.then_some((kind, sampling))))
    };
    for part in fields.iter().filter(|field| field.io.component.is_some()) {
        let mut sharers = fields.iter().filter(|other| share_location(part.io, other.io));
        if manner(part).is_none() || sharers.any(|other| manner(other) != manner(part)) {
            let message = format!(
                "the components of location {} of `{}` are not numbers of one width and \
                 interpolation, so they cannot be one vector",
                part.io.location.unwrap_or_default(),
                module.function_name(entry)
            );
            let fault = shaderpass::Diagnostic::new(message);
            return Err(fault.at(module.source(), module.function_origin(entry), "").into());
        }
    }
    Ok(())
}

/// Where one of the old fields is in the new struct.
#[derive(Clone, Copy)]
struct Slot {
    ty: Type,
    member: u32,
    /// Its first lane, if the member is a vector of components.
    first_lane: Option<u32>,
}

struct Merged {
    param: Option<Value>,
    inputs: Vec<Slot>,
    result: Option<Type>,
    outputs: Vec<Slot>,
}

fn declare(module: &mut Module, interface: &Interface) -> Merged {
    let Interface { wrapper, name, .. } = interface;
    let (taken, inputs) = gather(module, &format!("{name}_in"), &interface.inputs);
    let (result, outputs) = gather(module, &format!("{name}_out"), &interface.outputs);
    module.set_result(*wrapper, result, Io::NONE);
    let param = taken.map(|ty| module.add_param(*wrapper, "inputs", ty));
    Merged { param, inputs, result, outputs }
}

/// Declares a struct with one member for each builtin and each location.
fn gather(module: &mut Module, name: &str, fields: &[IoField]) -> (Option<Type>, Vec<Slot>) {
    let mut members = Vec::<Member>::new();
    let mut slots = Vec::new();
    for field in fields {
        let is_part =
            fields.iter().any(|it| it.io.component.is_some() && share_location(it.io, field.io));
        let (true, Some(scalar)) = (is_part, field.ty.scalar()) else {
            slots.push(Slot { ty: field.ty, member: members.len() as u32, first_lane: None });
            members.push(Member::new(name_of(field), field.ty).with_io(field.io));
            continue;
        };
        let components_per_lane = scalar.size().div_ceil(4);
        let member = members.iter().position(|it| share_location(it.io, field.io));
        let member = member.unwrap_or_else(|| {
            let name = format!("loc{}", field.io.location.unwrap_or_default());
            let vector = Type::vector(scalar, 4 / components_per_lane);
            members.push(Member::new(name, vector).with_io(field.io));
            members.len() - 1
        });
        let io = &mut members[member].io;
        io.component = None;
        io.invariant |= field.io.invariant;
        io.relaxed_precision &= field.io.relaxed_precision;
        let first_lane = Some(field.io.component.unwrap_or(0) / components_per_lane);
        slots.push(Slot { ty: field.ty, member: member as u32, first_lane });
    }
    ((!members.is_empty()).then(|| module.add_struct(name, members)), slots)
}

/// The same bits with another type of lane. Signed and unsigned integers may share a location.
fn with_scalar_of(b: &Builder<'_>, value: Value, like: Type) -> Value {
    match like.scalar().map(|scalar| b.ty(value).with_scalar(scalar)) {
        Some(ty) if ty != b.ty(value) => b.bitcast(value, ty),
        _ => value,
    }
}

impl Merged {
    fn output_member(&self, b: &Builder<'_>, member: u32, ty: Type, outputs: &[Value]) -> Value {
        let scalar = ty.scalar().map_or(ty, Type::from);
        let mut lanes = Vec::new();
        for (slot, &value) in self.outputs.iter().zip(outputs) {
            if slot.member != member {
                continue;
            }
            let Some(first) = slot.first_lane else { return value };
            lanes.resize(b.element_count(ty).unwrap_or(0) as usize, b.zero(scalar));
            let value = with_scalar_of(b, value, ty);
            match b.element_count(slot.ty) {
                None => lanes[first as usize] = value,
                Some(count) => {
                    for lane in 0..count {
                        lanes[(first + lane) as usize] = b.access(value, [lane]);
                    }
                }
            }
        }
        b.construct(ty, lanes)
    }
}

impl Target for Merged {
    fn read(&self, b: &Builder<'_>, input: usize) -> Value {
        let Slot { ty, member, first_lane } = self.inputs[input];
        let whole = b.access(b.operand(self.param), [member]);
        let Some(first) = first_lane else { return whole };
        let part = match b.element_count(ty) {
            Some(count) => b.swizzle(whole, &"xyzw"[first as usize..][..count as usize]),
            None => b.access(whole, [first]),
        };
        with_scalar_of(b, part, ty)
    }

    fn finish(&self, b: &Builder<'_>, outputs: &[Value]) {
        let Some(result) = self.result else { return b.return_void() };
        let members = (0..).zip(b.members(result));
        let values =
            members.map(|(index, member)| self.output_member(b, index, member.ty, outputs));
        b.return_value(b.construct(result, values));
    }
}
