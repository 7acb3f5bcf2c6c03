use shaderpass::prelude::*;

use super::entry_wrapper::{
    Interface, Target, entry_points_have_no_io, name_of, wrap_entry_points,
};

/// How [`ShaderIoSpirv`] arranges inputs and outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, OptionValue)]
#[non_exhaustive]
pub enum IoLayout {
    /// One variable for each input and output.
    Variables,
    /// Up to four block structs: builtin and location inputs, then builtin and location outputs.
    /// Some drivers cannot handle builtins inside structs. Blend sources and subgroup builtins stay
    /// variables, since SPIR-V does not allow them as members.
    Blocks,
}

/// Moves the inputs and outputs of entry points into Input and Output variables.
///
/// A SPIR-V entry point takes no parameters and returns nothing. Each entry point with inputs or
/// outputs becomes `<name>_inner`, and a wrapper takes its name. As Vulkan asks, the sample mask
/// becomes an array, integer fragment inputs are flat, and only vertex outputs and fragment inputs
/// keep their interpolation. The idea is Tint's.
///
/// ```sir
/// @fragment
/// fn paint(@location(0) %red: f32) -> @location(0) f32 {
///   return %red
/// }
/// ```
///
/// becomes
///
/// ```sir
/// @location(0) %paint_red_Input: ptr<input, f32> = var
/// @location(0) %paint_loc0_Output: ptr<output, f32> = var
///
/// fn paint_inner(%red: f32) -> f32 {
///   return %red
/// }
///
/// @fragment
/// fn paint() {
///   %1: f32 = load %paint_red_Input
///   %2: f32 = call paint_inner(%1)
///   store %paint_loc0_Output, %2
///   return
/// }
/// ```
#[pass(allows(ModuleScopeLets), adds(ShaderIoVariables), ensures(entry_points_have_no_io))]
pub fn shader_io_spirv(
    module: &mut Module,
    /// A variable for each input and output, or block structs that group them.
    #[option(default = IoLayout::Variables)]
    layout: IoLayout,
) {
    wrap_entry_points(module, |module, interface| Variables {
        inputs: declare(module, interface, AddressSpace::Input, layout),
        outputs: declare(module, interface, AddressSpace::Output, layout),
    });
}

/// A variable, and the path in it to one input or output.
type Place = (Value, Vec<u32>);

struct Variables {
    inputs: Vec<Place>,
    outputs: Vec<Place>,
}

impl Target for Variables {
    fn read(&self, b: &Builder<'_>, input: usize) -> Value {
        let (var, path) = &self.inputs[input];
        b.load(b.access(*var, path.iter().copied()))
    }

    fn finish(&self, b: &Builder<'_>, outputs: &[Value]) {
        for ((var, path), value) in self.outputs.iter().zip(outputs) {
            b.store(b.access(*var, path.iter().copied()), value);
        }
        b.return_void();
    }
}

/// Declares the variables of one direction, and returns the place of each field.
fn declare(
    module: &mut Module,
    interface: &Interface,
    space: AddressSpace,
    layout: IoLayout,
) -> Vec<Place> {
    let (fields, direction) = match space {
        AddressSpace::Input => (&interface.inputs, "Input"),
        _ => (&interface.outputs, "Output"),
    };
    let members: Vec<_> =
        fields.iter().map(|field| as_member(module, field, interface.stage, space)).collect();
    let mut places = vec![None; members.len()];
    let is_grouped = |member: &Member| layout == IoLayout::Blocks && can_be_member(member.io);
    for (kind, is_builtin) in [("Builtin", true), ("Location", false)] {
        let belongs =
            |&i: &usize| is_grouped(&members[i]) && members[i].io.builtin.is_some() == is_builtin;
        let group: Vec<_> = (0..members.len()).filter(belongs).collect();
        if group.is_empty() {
            continue;
        }
        let name = format!("{}_{kind}{direction}s", interface.name);
        let block =
            module.add_struct(&format!("{name}Struct"), group.iter().map(|&i| members[i].clone()));
        module.set_block(block);
        let var = module.add_global(&name, space, block);
        for (position, i) in (0..).zip(group) {
            places[i] = Some((var, vec![position]));
        }
    }
    for (member, place) in members.iter().zip(&mut places).filter(|(member, _)| !is_grouped(member))
    {
        let var = module.add_global(
            &[&interface.name, &member.name, direction].join("_"),
            space,
            member.ty,
        );
        module.set_io(var, member.io);
        *place = Some((var, Vec::new()));
    }
    let with_element = |((var, mut path), member): (Place, Member)| {
        if member.io.builtin == Some(Builtin::SampleMask) {
            path.push(0);
        }
        (var, path)
    };
    places.into_iter().flatten().zip(members).map(with_element).collect()
}

/// SPIR-V allows some decorations only on a variable.
fn can_be_member(io: Io) -> bool {
    use Builtin::*;
    let is_of_subgroup = matches!(
        io.builtin,
        Some(
            NumSubgroups
                | SubgroupId
                | SubgroupInvocationId
                | SubgroupSize
                | SubgroupEqMask
                | SubgroupGeMask
                | SubgroupGtMask
                | SubgroupLeMask
                | SubgroupLtMask
        )
    );
    io.blend_source.is_none() && !is_of_subgroup
}

/// The name, type and attributes that Vulkan wants a field to have.
fn as_member(module: &mut Module, field: &IoField, stage: Stage, space: AddressSpace) -> Member {
    let mut io = field.io;
    match (stage, space) {
        (Stage::Fragment, AddressSpace::Input)
            if field.ty.scalar().is_some_and(|it| it.is_integer() || it == Scalar::F64) =>
        {
            io.interpolation = Some(Interpolation::Flat);
        }
        (Stage::Fragment, AddressSpace::Input) | (Stage::Vertex, AddressSpace::Output) => {}
        _ => (io.interpolation, io.sampling) = (None, None),
    }
    let ty = match io.builtin {
        Some(Builtin::SampleMask) => module.array_type(Type::U32, 1),
        _ => field.ty,
    };
    Member::new(name_of(field), ty).with_io(io)
}
