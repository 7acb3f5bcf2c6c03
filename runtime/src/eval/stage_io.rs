//! The inputs and outputs of an entry point, whether they are parameters or variables.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::collective::bits_below;
use super::dispatch::Machine;
use super::invocation::Invocation;
use super::seeds::unit;
use super::{Program, Trap};
use crate::arithmetic::{Datum, convert};
use crate::ir::{
    AddressSpace, Builtin, Interpolation, Io, Literal, Module, Scalar, Stage, Type, TypeKind, Value,
};

/// What tells one input or output from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Port {
    builtin: Option<Builtin>,
    location: Option<u32>,
    blend_source: u32,
    component: u32,
}

/// Seeded inputs come from this, and a stored seed must go on giving the same ones.
impl Hash for Port {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.builtin, self.location, self.blend_source).hash(state);
        if self.component > 0 {
            self.component.hash(state);
        }
    }
}

impl From<Io> for Port {
    fn from(Io { builtin, location, blend_source, component, .. }: Io) -> Self {
        Self {
            builtin,
            location,
            blend_source: blend_source.unwrap_or(0),
            component: component.unwrap_or(0),
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { builtin, location, blend_source, component } = *self;
        let io = Io {
            builtin,
            location,
            blend_source: (blend_source > 0).then_some(blend_source),
            component: (component > 0).then_some(component),
            ..Io::NONE
        };
        f.write_str(io.to_string().trim_end())
    }
}

/// Which invocation of a run this is.
#[derive(Clone, Copy, Default)]
pub struct Seat {
    /// In a workgroup or a quad.
    pub index: u32,
    pub workgroup: [u32; 3],
}

/// The attributes and the type of each field of a parameter, a result or a variable.
fn fields(module: &Module, ty: Type, io: Io) -> Vec<(Io, Type)> {
    match module.type_kind(ty) {
        TypeKind::Struct if io == Io::NONE => {
            module.member_data(ty).iter().map(|it| (it.io, it.ty)).collect()
        }
        _ => vec![(io, ty)],
    }
}

impl Program<'_> {
    /// The variables of a space that it uses, with their types and attributes.
    fn variables(&self, space: AddressSpace) -> impl Iterator<Item = (Value, Type, Io)> {
        self.globals.iter().filter_map(move |&var| {
            let to = self.module.target(var).filter(|to| to.space == space)?;
            Some((var, to.pointee, self.module.attributes(var).io))
        })
    }

    /// The parameters, and then the input variables.
    fn sources(&self) -> impl Iterator<Item = (Value, Type, Io)> {
        let (module, is_entry) = (self.module, self.module.stage(self.entry).is_some());
        let params = (0..).zip(module.param_slice(self.entry)).map(move |(index, &param)| {
            (
                param,
                module.ty(param),
                if is_entry { module.attributes(param).io } else { Io::location(index) },
            )
        });
        params.chain(self.variables(AddressSpace::Input))
    }
}

/// Refuses given inputs that the program lacks or cannot hold.
pub fn check(program: &Program<'_>, given: &BTreeMap<Port, Vec<f64>>) -> Result<(), String> {
    let module = program.module;
    if program.sources().any(|(_, ty, _)| !module.is_constructible(ty)) {
        return Err("it takes a pointer or a resource".into());
    }
    let inputs: Vec<_> = program.sources().flat_map(|(_, ty, io)| fields(module, ty, io)).collect();
    for (port, numbers) in given {
        let Some(&(_, ty)) = inputs.iter().find(|&&(io, _)| Port::from(io) == *port) else {
            return Err(format!("it has no input `{port}`"));
        };
        if module.stage(program.entry) == Some(Stage::Compute) {
            return Err(format!("`{port}` follows from the dispatch, and cannot be given"));
        }
        let lanes = Datum::build(module, ty, &mut Literal::zero).flatten();
        let fits = |(lane, &number): (&Literal, &f64)| {
            Literal::from_number(lane.scalar(), number).is_some()
        };
        if ![1, lanes.len()].contains(&numbers.len())
            || !lanes.iter().zip(numbers.iter().cycle()).all(fits)
        {
            return Err(format!(
                "`{port}` is a `{}`, which cannot be {numbers:?}",
                module.type_name(ty)
            ));
        }
    }
    Ok(())
}

impl Machine<'_, '_> {
    /// Gives an invocation its parameters and its input variables.
    pub(super) fn feed(&mut self, own: &mut Invocation, seat: Seat) -> Result<(), Trap> {
        let (program, module) = (self.program, self.program.module);
        for (value, ty, io) in program.sources() {
            let mut parts: Vec<_> = fields(module, ty, io)
                .into_iter()
                .map(|(io, ty)| self.input(io, ty, seat))
                .collect();
            let datum = if io == Io::NONE { Datum::Parts(parts.into()) } else { parts.remove(0) };
            self.spend(u64::from(module.size_of(ty) / 16))?;
            if module.is_global(value) {
                self.store(own, self.shared(value).place(), ty, &datum);
            } else {
                self.set(own, value, datum);
            }
        }
        Ok(())
    }

    /// The inputs of a vertex or a fragment, to show.
    pub(super) fn stage_inputs(&self) -> Vec<(Port, Vec<Literal>)> {
        let (module, seat) =
            (self.program.module, Seat { index: self.centre(), ..Seat::default() });
        let all = self.program.sources().flat_map(|(_, ty, io)| fields(module, ty, io));
        all.map(|(io, ty)| (io.into(), self.input(io, ty, seat).flatten())).collect()
    }

    /// The lane of a quad that is no helper.
    pub(super) fn centre(&self) -> u32 {
        self.inputs.seeds.as_ref().map_or(0, |seeds| seeds.bits("centre") as u32 % 4)
    }

    fn input(&self, io: Io, ty: Type, seat: Seat) -> Datum {
        let (module, mut lane) = (self.program.module, 0);
        if io.builtin == Some(Builtin::HelperInvocation) {
            return Literal::from(seat.index != self.centre()).into();
        }
        Datum::build(module, ty, &mut |scalar| {
            lane += 1;
            self.system_value(io, lane - 1, seat)
                .map_or_else(|| self.varying(io, lane - 1, scalar, seat), Literal::from)
        })
    }

    /// A lane of a builtin that follows from the dispatch.
    fn system_value(&self, io: Io, lane: usize, Seat { index, workgroup }: Seat) -> Option<u32> {
        let (size, subgroup) = (self.workgroup_size, self.inputs.subgroup_size);
        let local = [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
        let (own, all) = (index % subgroup, bits_below(subgroup));
        let word = |mask: u128| (mask >> (32 * lane)) as u32;
        Some(match io.builtin? {
            Builtin::LocalInvocationId => local[lane],
            Builtin::LocalInvocationIndex => index,
            Builtin::GlobalInvocationId => {
                workgroup[lane].wrapping_mul(size[lane]).wrapping_add(local[lane])
            }
            Builtin::WorkgroupId => workgroup[lane],
            Builtin::NumWorkgroups => self.inputs.workgroups.map_or(1, |count| count[lane]),
            Builtin::NumSubgroups => size.iter().product::<u32>().div_ceil(subgroup),
            Builtin::SubgroupId => index / subgroup,
            Builtin::SubgroupSize => subgroup,
            Builtin::SubgroupInvocationId => own,
            Builtin::SubgroupEqMask => word(1 << own),
            Builtin::SubgroupGeMask => word(all & !bits_below(own)),
            Builtin::SubgroupGtMask => word(all & !bits_below(own + 1)),
            Builtin::SubgroupLeMask => word(bits_below(own + 1)),
            Builtin::SubgroupLtMask => word(bits_below(own)),
            _ => return None,
        })
    }

    /// A lane of any other input. Across a quad, one that is interpolated lies on a plane.
    fn varying(&self, io: Io, lane: usize, scalar: Scalar, seat: Seat) -> Literal {
        let (port, is_fragment) = (
            Port::from(io),
            self.program.module.stage(self.program.entry) == Some(Stage::Fragment),
        );
        let given = self.inputs.values.get(&port).map(|numbers| numbers[lane % numbers.len()]);
        let seeds = if given.is_some() { None } else { self.inputs.seeds.as_ref() };
        let away =
            |axis: usize| f64::from(seat.index >> axis & 1) - f64::from(self.centre() >> axis & 1);
        if is_fragment && io.builtin == Some(Builtin::Position) {
            let bits = seeds.map_or(0, |seeds| seeds.bits((port, lane)));
            let centre = match lane {
                0 | 1 => f64::from((bits as u32 % 4 * 2) | (self.centre() >> lane & 1)) + 0.5,
                2 => unit(bits),
                _ => 1.0 - unit(bits) / 2.0,
            };
            return Literal::rounded(
                scalar,
                given.unwrap_or(centre) + if lane < 2 { away(lane) } else { 0.0 },
            );
        }
        let Some(seeds) = seeds else {
            return Literal::from_number(scalar, given.unwrap_or(0.0))
                .unwrap_or(Literal::zero(scalar));
        };
        let centre = seeds.number(port, lane as u32 + 4 * io.location.unwrap_or(0).min(64), scalar);
        if !is_fragment || !scalar.is_float() || io.interpolation == Some(Interpolation::Flat) {
            return centre;
        }
        let shift = |axis: usize| away(axis) * (unit(seeds.bits((port, lane, axis))) - 0.5) / 4.0;
        convert(Literal::rounded(Scalar::F64, centre.as_number() + shift(0) + shift(1)), scalar)
    }

    /// The outputs of an invocation that is done.
    pub(super) fn collect(&mut self, own: &Invocation) -> BTreeMap<Port, Vec<Literal>> {
        let (program, module) = (self.program, self.program.module);
        let io = if module.stage(program.entry).is_some() {
            module.result_io(program.entry)
        } else {
            Io::location(0)
        };
        let mut wholes = Vec::from_iter(
            module.result_type(program.entry).zip(own.result.clone()).map(|it| (it, io)),
        );
        for (var, ty, io) in program.variables(AddressSpace::Output) {
            wholes.push(((ty, self.load(own, self.shared(var).place(), ty)), io));
        }
        let mut outputs = BTreeMap::new();
        for ((ty, datum), io) in wholes {
            let parts = if io == Io::NONE { datum.parts() } else { std::slice::from_ref(&datum) };
            outputs.extend(
                fields(module, ty, io)
                    .into_iter()
                    .zip(parts)
                    .map(|((io, _), it)| (io.into(), it.flatten())),
            );
        }
        outputs
    }
}
