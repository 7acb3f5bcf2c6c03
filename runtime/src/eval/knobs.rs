//! Single numbers among a run's inputs, and setting them on top of what a seed made up.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outputs::number;
use super::stage_io::Port;
use super::{Inputs, Outputs, Program, Resource, layout};
use crate::arithmetic::Place;
use crate::ir::{Io, Literal, Scalar, TypeKind, Value};

/// One number among the inputs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knob {
    /// A buffer, by its resource and its index in a binding array, and a byte in that.
    Buffer((Resource, u32), u32),
    /// A lane of a stage's input.
    Lane(Port, usize),
    Override(Value),
}

/// The inputs that differ from those of a seed.
#[derive(Clone, Default)]
pub struct Settings {
    scalars: BTreeMap<((Resource, u32), u32), Literal>,
    ports: BTreeMap<Port, Vec<f64>>,
    overrides: BTreeMap<String, f64>,
}

impl Settings {
    pub fn is_empty(&self) -> bool {
        self.scalars.is_empty() && self.ports.is_empty() && self.overrides.is_empty()
    }

    /// Sets a knob of the run that gave `run`.
    pub fn turn(&mut self, run: &Outputs<'_>, knob: Knob, to: Literal) {
        match knob {
            Knob::Buffer(buffer, offset) => {
                self.scalars.insert((buffer, offset), to);
            }
            Knob::Lane(port, lane) => {
                let lanes = || run.lanes_of(port).iter().map(|it| it.as_number()).collect();
                self.ports.entry(port).or_insert_with(lanes)[lane] = to.as_number();
            }
            Knob::Override(value) => {
                self.overrides.insert(run.module.override_key(value), to.as_number());
            }
        }
    }

    /// Changes the inputs, as far as their buffers have been made.
    pub fn apply(&self, inputs: &mut Inputs) {
        for (&(buffer, offset), &value) in &self.scalars {
            if let Some(bytes) = inputs.buffers.get_mut(&buffer)
                && layout::read(bytes, offset, value.scalar()) != Some(value)
            {
                layout::write(Arc::make_mut(bytes).as_mut_slice(), offset, value);
            }
        }
        inputs.values.clone_from(&self.ports);
        inputs.overrides.clone_from(&self.overrides);
    }

    /// Each scalar of a buffer that is set, such as `lights[2].range = 0.5`.
    pub fn scalars_in(&self, run: &Outputs<'_>) -> Vec<String> {
        let mut lines = Vec::new();
        for (&(key, offset), &value) in &self.scalars {
            if let Some(buffer) = run.buffers.iter().find(|it| (it.resource, it.element) == key) {
                let path = layout::path(run.module, buffer.ty, offset);
                lines.push(format!("{}{path} = {}", buffer.name(run.module), number(value)));
            }
        }
        lines
    }
}

/// # The knobs of a run, each with the number that it had
impl Outputs<'_> {
    fn lanes_of(&self, port: Port) -> &[Literal] {
        self.inputs.iter().find(|it| it.0 == port).map_or(&[], |it| &it.1)
    }

    pub(crate) fn knob_at(
        &self,
        inputs: &Inputs,
        place: Place,
        scalar: Scalar,
    ) -> Option<(Knob, Literal)> {
        let buffer = self.buffers.get((place.region as usize).checked_sub(1)?)?;
        let key = (buffer.resource, buffer.element);
        let value = layout::read(inputs.buffers.get(&key)?, place.offset, scalar)?;
        Some((Knob::Buffer(key, place.offset), value))
    }

    /// For each scalar of a parameter of the entry point, or of an input variable. Those of a
    /// compute shader follow from its dispatch, and are no knobs.
    pub(crate) fn knobs_of_input(
        &self,
        program: &Program<'_>,
        input: Value,
    ) -> Vec<(Knob, Literal)> {
        let module = self.module;
        let ty = module.target(input).map_or(module.ty(input), |to| to.pointee);
        let position = module.param_slice(program.entry).iter().position(|&it| it == input);
        let attributes = match (module.stage(program.entry), position, module.type_kind(ty)) {
            (None, Some(position), _) => vec![Io::location(position as u32)],
            (_, _, TypeKind::Struct) => module.member_data(ty).iter().map(|it| it.io).collect(),
            _ => vec![module.attributes(input).io],
        };
        let mut knobs = Vec::new();
        for port in attributes.into_iter().map(Port::from) {
            let lanes = self.lanes_of(port).iter().enumerate();
            knobs.extend(lanes.map(|(lane, &value)| (Knob::Lane(port, lane), value)));
        }
        knobs
    }

    pub(crate) fn knob_of_override(&self, value: Value) -> Option<(Knob, Literal)> {
        let &(_, number) = self.overrides.iter().find(|it| it.0 == value)?;
        Some((Knob::Override(value), number))
    }
}
