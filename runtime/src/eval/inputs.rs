//! What a shader is run on.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::program::LARGEST_REGION;
use super::seeds::Seeds;
use super::stage_io::{self, Port};
use super::{Outputs, Program, Resource, Trap, execute, layout};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binding, Function, Io, Literal, Module, Origin, Scalar, Type, TypeKind, Value};

/// The length of a binding array that declares none.
const UNBOUNDED_BINDINGS: u32 = 4;

/// Beyond this many scalars, a seeded buffer is zero.
const MOST_SEEDED: usize = 1 << 15;

/// The buffers, stage inputs and overrides for a run. What is not given is zero, or with a
/// [`seed`](Self::seed), random. An override that is not given takes its default.
#[derive(Clone, Debug)]
#[must_use]
pub struct Inputs {
    /// By resource, and by index in a binding array.
    pub(crate) buffers: BTreeMap<(Resource, u32), Arc<Vec<u8>>>,
    numbers: BTreeMap<Resource, Vec<f64>>,
    pub(super) values: BTreeMap<Port, Vec<f64>>,
    pub(crate) overrides: BTreeMap<String, f64>,
    pub(crate) workgroups: Option<[u32; 3]>,
    pub(super) subgroup_size: u32,
    pub(crate) steps: u64,
    pub(super) seeds: Option<Seeds>,
    /// The variables that stand for another resource than their own binding.
    pub(crate) moved: FxHashMap<Value, Resource>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            buffers: BTreeMap::new(),
            numbers: BTreeMap::new(),
            values: BTreeMap::new(),
            overrides: BTreeMap::new(),
            workgroups: None,
            subgroup_size: 8,
            steps: 100_000_000,
            seeds: None,
            moved: FxHashMap::default(),
        }
    }
}

impl Inputs {
    /// One workgroup, on nothing but zeros. A runtime-sized array has 256 elements.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a buffer its bytes. With `None` for the binding, they are the immediates.
    pub fn bytes(mut self, at: impl Into<Option<Binding>>, bytes: impl Into<Vec<u8>>) -> Self {
        let at = at.into();
        self.numbers.remove(&at);
        self.buffers.insert((at, 0), Arc::new(bytes.into()));
        self
    }

    /// Gives a buffer its first scalars, in the order of its type and without padding. The rest are
    /// zero. A runtime-sized array gets as many elements as these need, and at least one.
    pub fn buffer(
        mut self,
        at: impl Into<Option<Binding>>,
        scalars: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Self {
        self.numbers.insert(at.into(), scalars.into_iter().map(Into::into).collect());
        self
    }

    /// Gives a [`Builtin`](crate::ir::Builtin) or an [`Io::location`] a number for each lane, or one
    /// for them all. A function that is no entry point takes parameter N at location N.
    pub fn input(
        mut self,
        which: impl Into<Io>,
        lanes: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Self {
        self.values.insert(which.into().into(), lanes.into_iter().map(Into::into).collect());
        self
    }

    /// Sets an override, by its name or its `@id`.
    pub fn set_override(mut self, key: impl Into<String>, value: impl Into<f64>) -> Self {
        self.overrides.insert(key.into(), value.into());
        self
    }

    /// Sets the size of the dispatch.
    pub fn workgroups(self, count: [u32; 3]) -> Self {
        Self { workgroups: Some(count), ..self }
    }

    /// Sets how many invocations make a subgroup: a power of two from 4 to 128. It is 8 by default.
    pub fn subgroup_size(self, subgroup_size: u32) -> Self {
        Self { subgroup_size, ..self }
    }

    /// Sets the step budget, which counts about one for each instruction of each invocation. It is
    /// 100 million by default.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Makes up all that is not given, as [verifying](crate::verify) does with this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seeds: Some(Seeds::new(seed)), ..self }
    }

    /// Runs an entry point, or any function that takes no pointer or resource.
    pub fn run<'m>(&self, module: &'m Module, name: &str) -> Result<Outputs<'m>, Diagnostic> {
        module.validate()?;
        let entry = module.find_function(name).map_or_else(|| module.find_entry_point(name), Ok);
        let entry = entry.map_err(|fault| fault.at(module.source(), Origin::Unknown, ""))?;
        let run = || {
            let (program, mut inputs) = (Program::new(module, entry)?, self.clone());
            inputs.check(&program).map_err(Trap::Input)?;
            inputs.complete(&program)?;
            execute(&program, &inputs)
        };
        run().map_err(|trap| {
            let origin = match trap {
                Trap::Unreachable(inst) | Trap::Unsupported(inst) => module.origin(inst),
                _ => module.function_origin(entry),
            };
            Diagnostic::new(format!("cannot run `{name}`: {trap}")).at(module.source(), origin, "")
        })
    }

    /// Refuses what was given and that the shader has no place for.
    fn check(&self, program: &Program<'_>) -> Result<(), String> {
        let (module, entry) = (program.module, program.entry);
        if !self.subgroup_size.is_power_of_two() || !(4..=128).contains(&self.subgroup_size) {
            return Err("the subgroup size must be a power of two from 4 to 128".into());
        }
        if self.workgroups.is_some() && module.workgroup_size(entry).is_none() {
            return Err("only a compute entry point has workgroups".into());
        }
        let declared: Vec<_> = module
            .globals()
            .into_iter()
            .filter_map(|var| buffer_type(module, var).map(|it| (self.resource(module, var), it)))
            .collect();
        for at in self.buffers.keys().map(|key| key.0).chain(self.numbers.keys().copied()) {
            if !declared.iter().any(|it| it.0 == at) {
                return Err(at.map_or("there are no immediates".into(), |at| {
                    format!("there is no buffer at {at}")
                }));
            }
        }
        for (var, (ty, _)) in
            program.globals.iter().filter_map(|&var| Some((var, buffer_type(module, var)?)))
        {
            let given = self.buffers.get(&(self.resource(module, var), 0)).map(|bytes| bytes.len());
            if let Some(given) = given.filter(|&given| given < module.size_of(ty) as usize) {
                let name = module.name(var).unwrap_or_default();
                return Err(format!(
                    "`{name}` needs {} bytes, but is given {given}",
                    module.size_of(ty)
                ));
            }
        }
        for key in self.overrides.keys() {
            module.find_override(key).map_err(|it| it.to_string())?;
        }
        stage_io::check(program, &self.values)
    }

    pub(crate) fn resource(&self, module: &Module, var: Value) -> Resource {
        self.moved.get(&var).copied().unwrap_or(module.attributes(var).binding)
    }

    /// Makes up the buffers that a program uses and that are still missing, and the dispatch.
    pub(crate) fn complete(&mut self, program: &Program<'_>) -> Result<(), Trap> {
        let (module, team) = (program.module, invocations(program.module, program.entry));
        if let Some(seeds) = &mut self.seeds {
            seeds.learn(module);
        }
        let shapes = [[2, 1, 1], [1, 1, 1], [1, 2, 1], [3, 1, 2], [1, 1, 1]];
        let pick = |seeds: &Seeds| shapes[(seeds.seed % if team > 64 { 3 } else { 5 }) as usize];
        self.workgroups = self.workgroups.or(self.seeds.as_ref().map(pick));
        let elements = self
            .seeds
            .as_ref()
            .map_or(256, |it| (3 * team).clamp(64, 3072) + (it.bits(0) % 8) as u32);
        for (var, (ty, count)) in
            program.globals.iter().filter_map(|&var| Some((var, buffer_type(module, var)?)))
        {
            let at = self.resource(module, var);
            if layout::size_with(module, ty, elements) * u64::from(count) > LARGEST_REGION {
                return Err(Trap::TooLarge);
            }
            if let Some(numbers) = self.numbers.remove(&at) {
                let name = module.name(var).unwrap_or_default();
                let bytes = encode(module, ty, &numbers)
                    .map_err(|cause| Trap::Input(format!("`{name}` {cause}")))?;
                self.buffers.insert((at, 0), Arc::new(bytes));
            }
            for key in (0..count).map(|index| (at, index)) {
                self.buffers.entry(key).or_insert_with(|| {
                    Arc::new(made_up(module, ty, elements, key, self.seeds.as_ref()))
                });
            }
        }
        Ok(())
    }
}

/// The type of each buffer of a variable, and how many there are.
pub fn buffer_type(module: &Module, var: Value) -> Option<(Type, u32)> {
    let whole = module.target(var).filter(|to| to.space.is_host_shared())?.pointee;
    Some((module.resource_type(whole), binding_count(module, whole)))
}

pub fn binding_count(module: &Module, ty: Type) -> u32 {
    match module.type_kind(ty) {
        TypeKind::BindingArray { .. } => module.element_count(ty).unwrap_or(UNBOUNDED_BINDINGS),
        _ => 1,
    }
}

/// About how many invocations a workgroup has.
fn invocations(module: &Module, entry: Function) -> u32 {
    let extents = module.workgroup_size(entry).into_iter().flatten();
    extents
        .map(|extent| module.as_index(extent).unwrap_or(8))
        .fold(1, u32::saturating_mul)
        .min(1 << 16)
}

fn made_up(
    module: &Module,
    ty: Type,
    elements: u32,
    key: (Resource, u32),
    seeds: Option<&Seeds>,
) -> Vec<u8> {
    let (mut bytes, mut left) = (
        vec![0; layout::size_with(module, ty, elements).next_multiple_of(4) as usize],
        MOST_SEEDED,
    );
    let Some(seeds) = seeds else { return bytes };
    // Words without a type are floats for some seeds and integers for the others.
    let as_floats = module.type_kind(ty) == TypeKind::Bytes && seeds.bits(key) % 2 == 0;
    layout::scalars(module, ty, 0, bytes.len(), &mut |offset, scalar| {
        left = left.checked_sub(1)?;
        layout::write(
            &mut bytes,
            offset,
            seeds.number(key, offset / scalar.size(), if as_floats { Scalar::F32 } else { scalar }),
        )
    });
    bytes
}

fn encode(module: &Module, ty: Type, numbers: &[f64]) -> Result<Vec<u8>, String> {
    let most = layout::size_with(module, ty, numbers.len().max(1) as u32).min(LARGEST_REGION);
    let (mut bytes, mut rest, mut end) = (vec![0; most as usize], numbers.iter(), 0);
    let mut misfit = None;
    layout::scalars(module, ty, 0, bytes.len(), &mut |offset, scalar| {
        let &number = rest.next()?;
        end = u64::from(offset + scalar.size());
        let literal = Literal::from_number(scalar, number);
        misfit = literal
            .is_none()
            .then(|| format!("has a `{scalar}` at byte {offset}, which cannot be {number}"));
        layout::write(&mut bytes, offset, literal?)
    });
    match (misfit, rest.len()) {
        (Some(cause), _) => return Err(cause),
        (None, 0) => {}
        (None, extra) => {
            return Err(format!(
                "holds {} scalars, but is given {}",
                numbers.len() - extra,
                numbers.len()
            ));
        }
    }
    let fitting =
        (1..).map(|elements| layout::size_with(module, ty, elements)).find(|&size| size >= end);
    bytes.truncate(fitting.unwrap_or(most) as usize);
    Ok(bytes)
}
