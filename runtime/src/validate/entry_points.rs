//! The rules of entry points and their inputs and outputs.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::is_pipeline_integer;
use super::{Checked, ensure, function_fault};
use crate::ir::{
    ArrayLength, Builtin, Function, Interpolation, Io, Module, Sampling, Scalar, Stage, Type,
    TypeKind,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Input,
    Output,
}

pub(super) fn check_all(module: &Module) -> Checked {
    let is_alone = module.function_iter().filter(|&it| module.stage(it).is_some()).count() == 1;
    let mut names = FxHashSet::default();
    for function in module.function_iter() {
        let stage = module.stage(function);
        let mut check = || -> Result<(), String> {
            check_settings(module, function)?;
            let Some(stage) = stage else { return Ok(()) };
            let is_new = is_alone || names.insert((stage, module.function_name(function)));
            ensure!(is_new, "another {stage} entry point has this name");
            let mut wholes = (module.param_slice(function).iter())
                .map(|&param| (module.ty(param), module.attributes(param).io))
                .chain(module.result_type(function).map(|ty| (ty, module.result_io(function))));
            ensure!(
                wholes.all(|(ty, io)| io == Io::NONE || module.type_kind(ty) != TypeKind::Struct),
                "a struct takes its IO attributes on its members"
            );
            let params = module.param_slice(function).iter();
            let inputs = params.flat_map(|&param| {
                fields(module, (module.name(param), module.ty(param), module.attributes(param).io))
            });
            check_fields(module, stage, Direction::Input, inputs)?;
            let result = module.result_type(function).into_iter();
            let outputs =
                result.flat_map(|ty| fields(module, (None, ty, module.result_io(function))));
            check_fields(module, stage, Direction::Output, outputs)
        };
        check().map_err(|message| function_fault(module, function, message))?;
    }
    Ok(())
}

fn check_settings(module: &Module, function: Function) -> Result<(), String> {
    let (stage, size) = (module.stage(function), module.workgroup_size(function));
    ensure!(
        size.is_some() == (stage == Some(Stage::Compute)),
        "compute entry points, and only those, have a workgroup size"
    );
    for extent in size.into_iter().flatten() {
        let is_positive =
            module.as_literal(extent).is_none_or(|literal| literal.as_int() > Some(0));
        ensure!(
            is_pipeline_integer(module, extent) && is_positive,
            "a workgroup size is made of positive constants and integers of the root block"
        );
    }
    ensure!(
        module.early_depth_test(function).is_none() || stage == Some(Stage::Fragment),
        "only a fragment entry point has an early depth test"
    );
    Ok(())
}

/// The name, the type and the attributes of an input or an output.
type Field<'a> = (Option<&'a str>, Type, Io);

/// The members of a struct, or else the whole.
fn fields<'a>(module: &'a Module, whole: Field<'a>) -> impl Iterator<Item = Field<'a>> {
    let members = module.member_data(whole.1).iter();
    let members = members.map(|it| (Some(module.symbols.get(it.name)), it.ty, it.io));
    members.chain((module.type_kind(whole.1) != TypeKind::Struct).then_some(whole))
}

/// A builtin, or a location and a blend source.
type Port = (Option<Builtin>, Option<u32>, Option<u32>);

/// For each builtin and location, a bit for each component that is taken.
struct Taken {
    builtins: [u32; Builtin::ALL.len()],
    low_locations: [u32; 16],
    others: FxHashMap<Port, u32>,
}

impl Taken {
    fn new() -> Self {
        Self { builtins: [0; _], low_locations: [0; _], others: FxHashMap::default() }
    }

    fn at(&mut self, io: Io) -> &mut u32 {
        match (io.builtin, io.location, io.blend_source) {
            (Some(builtin), None, None) => &mut self.builtins[builtin as usize],
            (None, Some(location @ ..16), None) => &mut self.low_locations[location as usize],
            key => self.others.entry(key).or_default(),
        }
    }
}

fn check_fields<'a>(
    module: &Module,
    stage: Stage,
    direction: Direction,
    fields: impl Iterator<Item = Field<'a>>,
) -> Result<(), String> {
    let noun = if direction == Direction::Input { "input" } else { "output" };
    let mut taken = Taken::new();
    for (name, ty, io) in fields {
        let mut check = || -> Result<(), String> {
            check_field(module, ty, io)?;
            let own = components(module, ty, io).fold(0, |bits, component| bits | 1 << component);
            let taken = taken.at(io);
            ensure!(*taken & own == 0, "another has the same builtin or location");
            *taken |= own;
            ensure!(
                !io.invariant
                    || direction == Direction::Output
                    || io.builtin == Some(Builtin::Position),
                "only an output or the position can be invariant"
            );
            if let Some(builtin) = io.builtin {
                ensure!(
                    is_available(builtin, stage, direction),
                    "`{builtin}` is no {noun} of a {stage} shader"
                );
                return Ok(());
            }
            ensure!(stage != Stage::Compute, "a compute shader has no locations");
            let is_colour = (stage, direction) == (Stage::Fragment, Direction::Output);
            ensure!(
                io.blend_source.is_none() || is_colour,
                "only a fragment output has a blend source"
            );
            let is_interpolated = (stage, direction) == (Stage::Fragment, Direction::Input);
            let is_integer = ty.scalar().is_some_and(Scalar::is_integer);
            ensure!(
                !(is_interpolated && is_integer) || io.interpolation == Some(Interpolation::Flat),
                "an integer passed between stages must be flat"
            );
            Ok(())
        };
        check().map_err(|rule| match name {
            Some(name) => format!("the {noun} `{name}` is invalid: {rule}"),
            None => format!("an {noun} is invalid: {rule}"),
        })?;
    }
    Ok(())
}

pub(super) fn check_io_variable(module: &Module, ty: Type, io: Io) -> Result<(), String> {
    let check = |ty: Type, io: Io| {
        if io.builtin != Some(Builtin::SampleMask) {
            return check_field(module, ty, io);
        }
        ensure!(
            array_of(module, ty) == Some((Type::U32, 1)),
            "in a variable, `sample_mask` is an `array<u32, 1>`"
        );
        check_field(module, Type::U32, io)
    };
    if module.type_kind(ty) != TypeKind::Struct {
        return check(ty, io);
    }
    ensure!(
        module.is_block(ty) && io == Io::NONE,
        "its struct must be a block, with the IO attributes on its members"
    );
    module.member_data(ty).iter().try_for_each(|member| check(member.ty, member.io))
}

fn array_of(module: &Module, ty: Type) -> Option<(Type, u32)> {
    match module.type_kind(ty) {
        TypeKind::Array { element, length: ArrayLength::Fixed(count), .. } => {
            Some((element, count))
        }
        _ => None,
    }
}

/// The parts of its location that a field takes. A lane of 64 bits takes two.
fn components(module: &Module, ty: Type, io: Io) -> Range<u32> {
    let one = array_of(module, ty).map_or(ty, |(element, _)| element);
    let count = one.as_lanes().map_or(1, |(scalar, lanes)| lanes * scalar.size().div_ceil(4));
    let first = io.component.unwrap_or(0);
    first..first.saturating_add(count)
}

/// The rules that hold in every stage.
fn check_field(module: &Module, mut ty: Type, io: Io) -> Result<(), String> {
    ensure!(
        io.builtin.is_some() != io.location.is_some(),
        "it needs either a builtin or a location"
    );
    ensure!(
        io.component.is_none() || io.location.is_some() && components(module, ty, io).end <= 4,
        "its components must be among the four of a location"
    );
    ensure!(
        io.blend_source.is_none_or(|source| source < 2 && io.location == Some(0)),
        "a blend source is 0 or 1, at location 0"
    );
    let is_flat = io.interpolation == Some(Interpolation::Flat);
    ensure!(
        is_flat || !matches!(io.sampling, Some(Sampling::First | Sampling::Either)),
        "`first` and `either` go with `flat`"
    );
    ensure!(!is_flat || io.sampling != Some(Sampling::Center), "`center` does not go with `flat`");
    if let Some(builtin) = io.builtin {
        return match builtin_type(builtin) {
            Some(wanted) if ty != wanted => {
                Err(format!("`{builtin}` is a `{}`", module.type_name(wanted)))
            }
            None if !matches!(array_of(module, ty), Some((Type::F32, ..=8))) => {
                Err(format!("`{builtin}` is an array of up to 8 `f32`"))
            }
            _ => Ok(()),
        };
    }
    if io.interpolation == Some(Interpolation::PerVertex) {
        let Some((element, 3)) = array_of(module, ty) else {
            return Err("a `per_vertex` input is an array of 3".into());
        };
        ty = element;
    }
    ensure!(
        matches!(ty.as_lanes(), Some((scalar, _)) if scalar != Scalar::Bool),
        "a location holds a number or a vector of them, not a `{}`",
        module.type_name(ty)
    );
    Ok(())
}

/// The distances have none: they are arrays of any small length.
fn builtin_type(builtin: Builtin) -> Option<Type> {
    use Builtin::*;
    Some(match builtin {
        ClipDistances | CullDistances => return None,
        Position => Type::VEC4F,
        PointSize | FragDepth => Type::F32,
        PointCoord | SamplePosition => Type::VEC2F,
        FrontFacing | HelperInvocation => Type::BOOL,
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            Type::VEC4U
        }
        Barycentric | BarycentricNoPerspective => Type::VEC3F,
        GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => Type::VEC3U,
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex | ViewIndex
        | PrimitiveIndex | SampleIndex | SampleMask | LocalInvocationIndex | NumSubgroups
        | SubgroupId | SubgroupSize | SubgroupInvocationId | Layer | ViewportIndex
        | FragStencilRef | DeviceIndex => Type::U32,
    })
}

fn is_available(builtin: Builtin, stage: Stage, direction: Direction) -> bool {
    use Builtin::*;
    let is_in_every_stage = matches!(
        builtin,
        DeviceIndex
            | SubgroupSize
            | SubgroupInvocationId
            | SubgroupEqMask
            | SubgroupGeMask
            | SubgroupGtMask
            | SubgroupLeMask
            | SubgroupLtMask
    );
    match (stage, direction) {
        (_, Direction::Input) if is_in_every_stage => true,
        (Stage::Vertex, Direction::Input) => {
            matches!(
                builtin,
                VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex | ViewIndex
            )
        }
        (Stage::Vertex, Direction::Output) => {
            matches!(
                builtin,
                Position | ClipDistances | CullDistances | PointSize | Layer | ViewportIndex
            )
        }
        (Stage::Fragment, Direction::Input) => matches!(
            builtin,
            Position
                | ViewIndex
                | PointCoord
                | FrontFacing
                | PrimitiveIndex
                | Barycentric
                | BarycentricNoPerspective
                | SampleIndex
                | SampleMask
                | SamplePosition
                | ClipDistances
                | CullDistances
                | Layer
                | ViewportIndex
                | HelperInvocation
        ),
        (Stage::Fragment, Direction::Output) => {
            matches!(builtin, FragDepth | SampleMask | FragStencilRef)
        }
        (Stage::Compute, Direction::Input) => matches!(
            builtin,
            GlobalInvocationId
                | LocalInvocationId
                | LocalInvocationIndex
                | WorkgroupId
                | NumWorkgroups
                | NumSubgroups
                | SubgroupId
        ),
        (Stage::Compute, Direction::Output) => false,
    }
}
