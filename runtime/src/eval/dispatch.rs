//! One run: setting up the root block, starting each invocation, and gathering the results.

use std::collections::{BTreeMap, BTreeSet};

use super::inputs::buffer_type;
use super::invocation::Invocation;
use super::memory::{Region, WORKGROUP};
use super::outputs::Buffer;
use super::outputs::Printed;
use super::program::LARGEST_REGION;
use super::stage_io::Seat;
use super::textures::Texel;
use super::{Inputs, Outputs, Program, Resource, Trap};
use crate::arithmetic::{Datum, Place};
use crate::ir::{
    AddressSpace, Inst, Literal, Module, Op, Override, Scalar, Stage, Type, TypeKind, Value,
};

/// The most bytes that the invocations of one workgroup may hold between them.
const LARGEST_TEAM: u64 = 1 << 29;

pub struct Machine<'a, 'm> {
    pub program: &'a Program<'m>,
    pub inputs: &'a Inputs,
    pub shared: Vec<Datum>,
    pub regions: Vec<Region>,
    /// What has been written to storage textures.
    pub texels: BTreeMap<Texel, Datum>,
    /// Each index that was out of range, with the length that it exceeded.
    pub strays: BTreeSet<(u32, u32)>,
    pub printed: Vec<Printed>,
    pub steps: u64,
    pub workgroup_size: [u32; 3],
}

/// Runs a program on complete inputs.
pub fn execute<'m>(program: &Program<'m>, inputs: &Inputs) -> Result<Outputs<'m>, Trap> {
    let module = program.module;
    let mut machine = Machine {
        program,
        inputs,
        shared: program.shared.clone(),
        regions: vec![Region::default()],
        texels: BTreeMap::new(),
        strays: BTreeSet::new(),
        printed: Vec::new(),
        steps: 0,
        workgroup_size: [1; 3],
    };
    let mut outputs = Outputs::new(module);
    machine.run_root(&mut outputs)?;
    machine.bind(&mut outputs)?;
    match module.workgroup_size(program.entry) {
        Some(size) => machine.dispatch(size)?,
        None => {
            let is_quad = program.waits && module.stage(program.entry) == Some(Stage::Fragment);
            let centre = machine.centre();
            let lanes = if is_quad { 0..4 } else { centre..centre + 1 };
            let mut team = Vec::from_iter(lanes.clone().map(|_| Invocation::default()));
            for (own, index) in team.iter_mut().zip(lanes) {
                machine.start(own, Seat { index, ..Seat::default() })?;
                own.is_helper = index != centre;
            }
            machine.run_team(&mut team)?;
            let own = &team[if is_quad { centre as usize } else { 0 }];
            outputs.values = (!own.is_helper).then(|| machine.collect(own));
            outputs.inputs = machine.stage_inputs();
        }
    }
    for (buffer, region) in outputs.buffers.iter_mut().zip(machine.regions.drain(1..)) {
        (buffer.bytes, buffer.written) = (region.bytes, region.written);
    }
    outputs.texels =
        machine.texels.iter().map(|(&texel, datum)| (texel, datum.flatten())).collect();
    (outputs.strays, outputs.steps) = (machine.strays, machine.steps);
    outputs.printed = machine.printed;
    Ok(outputs)
}

/// The region of an earlier view of the same buffer, which then shows as a view that can write it.
fn alias(
    module: &Module,
    var: Value,
    ty: Type,
    count: u32,
    resource: Resource,
    buffers: &mut [Buffer],
) -> Option<u32> {
    let is_aliased = |var| module.attributes(var).aliased;
    let first = buffers.iter().position(|other| {
        other.resource == resource && (is_aliased(var) || is_aliased(other.var))
    })?;
    let shared = buffers.get_mut(first..first + count as usize)?;
    if shared.iter().any(|other| other.resource != resource) {
        return None;
    }
    let writes = |var| module.target(var).is_some_and(|to| to.access.writes());
    for other in shared.iter_mut().filter(|other| writes(var) && !writes(other.var)) {
        (other.var, other.ty) = (var, ty);
    }
    Some(WORKGROUP + 1 + first as u32)
}

impl Machine<'_, '_> {
    /// Odd seeds go backwards, so that no invocation is always the first.
    pub fn in_order(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        let is_reversed = self.inputs.seeds.as_ref().is_some_and(|seeds| seeds.seed % 2 == 1);
        (0..count).map(move |index| if is_reversed { count - 1 - index } else { index })
    }

    fn run_root(&mut self, outputs: &mut Outputs<'_>) -> Result<(), Trap> {
        let (module, own) = (self.program.module, &mut Invocation::default());
        for inst in module.block_iter(module.root()).filter(|&inst| module.op(inst) != Op::Var) {
            let (args, Some(result)) = (self.arguments(own, inst), module.result(inst)) else {
                continue;
            };
            let datum = match module.view::<Override>(inst) {
                Some(_) => {
                    let value = self.value_of_override(inst, result, args.first())?;
                    outputs.overrides.push((result, value));
                    value.into()
                }
                None => self.perform(own, inst, &args)?.unwrap_or_default(),
            };
            self.set(own, result, datum);
        }
        Ok(())
    }

    fn value_of_override(
        &self,
        inst: Inst,
        value: Value,
        default: Option<&Datum>,
    ) -> Result<Literal, Trap> {
        let (module, default) = (self.program.module, default.map(|it| it.lane(0)));
        let (scalar, key) =
            (module.ty(value).scalar().unwrap_or(Scalar::Bool), module.override_key(value));
        let given =
            self.inputs.overrides.iter().find(|(key, _)| module.find_override(key) == Ok(value));
        match (given, &self.inputs.seeds, default) {
            (Some((_, &number)), ..) => Literal::from_number(scalar, number).ok_or_else(|| {
                Trap::Input(format!(
                    "the override `{key}` is a `{scalar}`, which cannot be {number}"
                ))
            }),
            (None, seeds, Some(default)) if seeds.as_ref().is_none_or(|it| it.seed % 3 != 2) => {
                Ok(default)
            }
            // It may be the size of something.
            (None, Some(seeds), _) if scalar.is_integer() => {
                Ok(Literal::wrapping(scalar, (1 + seeds.bits(key) % 6).into()))
            }
            (None, Some(seeds), _) => Ok(seeds.number(key, 1, scalar)),
            _ if self.is_needed(inst) => {
                Err(Trap::Input(format!("the override `{key}` needs a value")))
            }
            _ => Ok(Literal::zero(scalar)),
        }
    }

    /// Whether the program may depend on a value of the root block.
    fn is_needed(&self, inst: Inst) -> bool {
        let module = self.program.module;
        let reaches = |user| module.function_of(user).is_none() || self.program.order[user] > 0;
        module.result(inst).is_some_and(|it| {
            module.pinned.contains(&it) || module.use_iter(it).any(|user| reaches(user.inst))
        })
    }

    /// Gives each shared variable its place.
    fn bind(&mut self, outputs: &mut Outputs<'_>) -> Result<(), Trap> {
        let (program, module, mut end) = (self.program, self.program.module, 0);
        for (index, &var) in
            (0..).zip(&program.globals).filter(|(_, var)| program.own_variable(**var).is_none())
        {
            let (resource, ty) = (self.inputs.resource(module, var), self.pointee(var));
            let mut place = Place { region: index, offset: 0 };
            if let Some((ty, count)) = buffer_type(module, var) {
                if let Some(region) = alias(module, var, ty, count, resource, &mut outputs.buffers)
                {
                    place.region = region;
                    self.set(&mut Invocation::default(), var, Datum::Place(place));
                    continue;
                }
                place.region = self.regions.len() as u32;
                for element in 0..count {
                    let bytes = self
                        .inputs
                        .buffers
                        .get(&(resource, element))
                        .map_or(Vec::new(), |it| it.to_vec());
                    self.spend(bytes.len() as u64 / 256)?;
                    self.regions.push(Region { bytes, ..Region::default() });
                    outputs.buffers.push(Buffer::new(var, resource, element, ty));
                }
            } else if module.target(var).is_some() {
                place = Place { region: WORKGROUP, offset: end as u32 };
                end += match module.type_kind(ty) {
                    TypeKind::Array { stride, .. } => {
                        u64::from(stride) * u64::from(self.count(place, ty))
                    }
                    _ => module.size_of(ty).into(),
                };
            } else {
                outputs.textures.insert(resource, var);
            }
            self.set(&mut Invocation::default(), var, Datum::Place(place));
        }
        self.regions[WORKGROUP as usize].bytes =
            (end <= LARGEST_REGION).then(|| vec![0; end as usize]).ok_or(Trap::TooLarge)?;
        Ok(())
    }

    fn start(&mut self, own: &mut Invocation, seat: Seat) -> Result<(), Trap> {
        let (program, module) = (self.program, self.program.module);
        if own.registers.len() != program.own_registers
            || own.memory.len() as u64 != program.own_bytes
        {
            self.spend(program.own_registers as u64 / 16 + program.own_bytes / 256)?;
            own.registers.resize(program.own_registers, Datum::default());
            own.memory.resize(program.own_bytes as usize, 0);
        }
        let starts_fresh = |var: Value| {
            module
                .target(var)
                .is_some_and(|to| matches!(to.space, AddressSpace::Private | AddressSpace::Output))
        };
        for inst in program
            .globals
            .iter()
            .filter(|&&var| starts_fresh(var))
            .filter_map(|&var| module.def(var))
        {
            let initializer = self.arguments(own, inst);
            self.perform(own, inst, &initializer)?;
        }
        own.at = module.blocks[module.body(program.entry)].first;
        self.feed(own, seat)
    }

    fn dispatch(&mut self, size: [Value; 3]) -> Result<(), Trap> {
        let (program, size) = (self.program, size.map(|extent| self.shared(extent).int()));
        if size.iter().any(|&extent| extent < 1) {
            return Err(Trap::Input("the overrides leave its workgroup empty".into()));
        }
        let invocations =
            size.iter().fold(1, |all, &extent| extent.saturating_mul(all)).min(1 << 32) as u64;
        // Those that never wait can take turns in one place.
        let at_once = if program.waits { invocations } else { 1 };
        let each = program.own_bytes
            + (size_of::<Invocation>() + program.own_registers * size_of::<Datum>()) as u64;
        if invocations >= 1 << 20 || at_once * each > LARGEST_TEAM {
            return Err(Trap::TooLarge);
        }
        self.workgroup_size = size.map(|extent| extent as u32);
        let mut team = Vec::from_iter((0..at_once).map(|_| Invocation::default()));
        let [x, y, z] = self.inputs.workgroups.unwrap_or([1; 3]).map(|count| count as usize);
        for number in self.in_order(x.saturating_mul(y).saturating_mul(z)) {
            let workgroup = [number % x, number / x % y, number / x / y].map(|it| it as u32);
            self.spend(self.regions[WORKGROUP as usize].bytes.len() as u64 / 256)?;
            self.regions[WORKGROUP as usize].bytes.fill(0);
            for first in self.in_order((invocations / at_once) as usize) {
                for (index, own) in (first as u32..).zip(&mut team) {
                    self.start(own, Seat { index, workgroup })?;
                }
                self.run_team(&mut team)?;
            }
        }
        Ok(())
    }
}
