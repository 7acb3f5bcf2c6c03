//! Running one entry point in the original's surroundings.
//!
//! A compute shader gets two workgroups. A fragment shader covers a frame. A vertex shader feeds a
//! geometry shader, which copies its outputs into a buffer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Mutex;

use ash::vk::{self, ShaderStageFlags};
use spv::{BuiltIn, Capability, Decoration, ExecutionModel, StorageClass};

use super::declarations::{Declarations, EntryPoint, Kind, Number};
use super::layout::Slot;
use super::made_up::{Obstacle, SIDE, Scalars, fill, four_lanes_of, make_up};
use super::random::Random;
use super::{Host, Move};
use crate::checkers::glslang_text;
use crate::lavapipe::scene::{Descriptor, Drawing, Entry, Memory, Sampling, Scene, Shape};

const VERTICES: u32 = 4;
const FLOAT: Number = Number { kind: Kind::Float, bytes: 4 };

/// In set 0, far from the bindings that shaders choose.
const CAPTURE_BINDING: u32 = 777;

/// What a valid shader may need, and the device is not opened with.
const LACKING: [Capability; 6] = [
    Capability::FragmentBarycentricKHR,
    Capability::FragmentShadingRateKHR,
    Capability::PhysicalStorageBufferAddresses,
    Capability::RayQueryKHR,
    Capability::SparseResidency,
    Capability::StencilExportEXT,
];

/// A memory whose contents tell what the shader did.
pub struct Watched {
    pub name: String,
    pub scalars: Scalars,
    /// The bytes of one pixel, if it is a target or the depths.
    pub pixel_size: Option<u32>,
}

pub struct Trial {
    name: String,
    model: ExecutionModel,
    scene: Scene,
    attributes: Vec<(u32, vk::Format, Vec<u8>)>,
    targets: Vec<vk::Format>,
    /// The extension and the GLSL of the stage that feeds the shader or takes its outputs.
    partner: Option<(&'static str, String)>,
    /// One for each memory that [`Trial::run`] returns.
    pub watched: Vec<Option<Watched>>,
}

impl Trial {
    pub fn new(module: &Declarations, entry: &EntryPoint, host: &Host) -> Result<Self, Obstacle> {
        if LACKING.iter().any(|&it| module.capabilities.contains(&(it as u32))) {
            return Err("need a feature that the device lacks");
        }
        let made_up = make_up(module, host)?;
        let watch = |(name, scalars)| Watched { name, scalars, pixel_size: None };
        let mut trial = Self {
            name: entry.name.clone(),
            model: entry.model,
            scene: made_up.scene,
            attributes: Vec::new(),
            targets: Vec::new(),
            partner: None,
            watched: made_up.writable.into_iter().map(|memory| memory.map(watch)).collect(),
        };
        let io = StageIo::of(module, entry);
        if io.inputs.iter().chain(&io.outputs).any(|slot| slot.number.bytes != 4) {
            return Err("have stage IO of 16 or 64 bits");
        }
        match entry.model {
            ExecutionModel::GLCompute => {}
            ExecutionModel::Fragment => trial.surround_fragment(&io),
            ExecutionModel::Vertex => trial.surround_vertex(&io),
            _ => return Err("are of another stage"),
        }
        Ok(trial)
    }

    fn surround_fragment(&mut self, io: &StageIo) {
        let mut outputs = String::new();
        let mut body = String::new();
        for (location, kind) in kinds_by_location(&io.inputs) {
            let (ty, slope) = (glsl_vector(kind), 0.17 + f64::from(location) / 50.0);
            let value = match kind {
                Kind::Float => format!("vec4(0.3, 0.4, 0.5, 0.8) + {slope} * ramps"),
                _ => format!("{ty}(1, 2, 0, 1)"),
            };
            writeln!(outputs, "layout(location = {location}) out {ty} v{location};").unwrap();
            writeln!(body, "v{location} = {value};").unwrap();
        }
        let text = format!(
            "#version 450\n{outputs}void main() {{
                vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
                vec4 ramps = vec4(corner, corner.x - corner.y, corner.y);
                gl_Position = vec4(corner, 0.25, 1);\n{body}}}"
        );
        self.partner = Some(("vert", text));

        let pixels = || 0..SIDE * SIDE;
        let kinds = kinds_by_location(&io.outputs);
        for location in 0..kinds.keys().next_back().map_or(0, |last| last + 1) {
            self.targets.push(four_lanes_of(kinds.get(&location).copied().unwrap_or(Kind::Float)));
            let mut scalars = Vec::new();
            for slot in
                io.outputs.iter().filter(|slot| (slot.location, slot.index) == (location, 0))
            {
                scalars.extend(pixels().map(|at| (16 * at + 4 * slot.component, slot.number)));
            }
            let name = format!("the target at location {location}");
            self.watched.push(Some(Watched { name, scalars, pixel_size: Some(16) }));
        }
        let scalars = pixels().map(|at| (4 * at, FLOAT)).collect();
        self.watched.push(Some(Watched {
            name: "the depths".into(),
            scalars,
            pixel_size: Some(4),
        }));
    }

    fn surround_vertex(&mut self, io: &StageIo) {
        for (location, kind) in kinds_by_location(&io.inputs) {
            let lanes: Vec<_> =
                (0..4 * VERTICES).map(|at| (4 * at, Number { kind, bytes: 4 })).collect();
            let bytes = fill(&lanes, &mut Random::new(1000 + u64::from(location)));
            self.attributes.push((location, four_lanes_of(kind), bytes));
        }

        let mut inputs = String::new();
        let mut captured = Vec::new();
        if io.writes_position {
            captured.extend((0..4).map(|lane| (format!("gl_in[0].gl_Position[{lane}]"), FLOAT)));
        }
        for Slot { location, component, number, .. } in &io.outputs {
            let (ty, name) = (glsl_scalar(number.kind), format!("v{location}_{component}"));
            let place = format!("location = {location}, component = {component}");
            writeln!(inputs, "layout({place}) in {ty} {name}[];").unwrap();
            captured.push((format!("{name}[0]"), *number));
        }
        let mut body = String::new();
        let mut scalars = Vec::new();
        for (row, (value, number)) in (0..).zip(&captured) {
            let to_bits = if number.kind == Kind::Float { "floatBitsToUint" } else { "uint" };
            let first = row * VERTICES;
            writeln!(body, "words[{first} + gl_PrimitiveIDIn] = {to_bits}({value});").unwrap();
            scalars.extend((first..first + VERTICES).map(|at| (4 * at, *number)));
        }
        let text = format!(
            "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;
            layout(binding = {CAPTURE_BINDING}) buffer Captured {{ uint words[]; }};
            {inputs}void main() {{\n{body}}}"
        );
        self.partner = Some(("geom", text));

        self.scene.descriptors.push(Descriptor {
            set: 0,
            binding: CAPTURE_BINDING,
            kind: vk::DescriptorType::STORAGE_BUFFER,
            elements: vec![Memory { bytes: vec![0; 4 * scalars.len()], shape: Shape::Buffer }],
            sampling: Sampling::Nearest,
        });
        let name = "the outputs (the position's lanes, then by location, with 16 bytes to each)";
        self.watched.push(Some(Watched { name: name.into(), scalars, pixel_size: None }));
        // The depths, which nothing reaches.
        self.watched.push(None);
    }

    /// The SPIR-V that [`Trial::run`] needs. Many shaders share it, and glslang is slow to start.
    pub fn compile_partner(&self) -> Vec<u32> {
        static COMPILED: Mutex<BTreeMap<String, Vec<u32>>> = Mutex::new(BTreeMap::new());
        let Some((stage, text)) = &self.partner else { return Vec::new() };
        if let Some(code) = COMPILED.lock().unwrap().get(text) {
            return code.clone();
        }
        let code = glslang_text(stage, text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        COMPILED.lock().unwrap().insert(text.clone(), code.clone());
        code
    }

    /// [`Trial::run`], with a copy of each resource that has moved at its new place.
    pub fn run_with(mut self, moves: &[Move], code: &[u32], partner: &[u32]) -> Vec<Vec<u8>> {
        let descriptors = &mut self.scene.descriptors;
        let memories = |all: &[Descriptor]| all.iter().map(|it| it.elements.len()).sum::<usize>();
        let before = memories(descriptors);
        for &[old_set, old_binding, element, set, binding] in moves {
            let old =
                descriptors.iter_mut().find(|it| (it.set, it.binding) == (old_set, old_binding));
            let (kind, memory, sampling) = match old {
                Some(old) if (old.set, old.binding) == (set, binding) => {
                    if old.kind == vk::DescriptorType::INPUT_ATTACHMENT {
                        old.kind = vk::DescriptorType::SAMPLED_IMAGE;
                    }
                    continue;
                }
                Some(old) => (old.kind, old.elements[element as usize].clone(), old.sampling),
                None => {
                    let mut bytes = self.scene.push_constants.clone();
                    bytes.resize(bytes.len() + 16, 0);
                    let memory = Memory { bytes, shape: Shape::Buffer };
                    (vk::DescriptorType::UNIFORM_BUFFER, memory, Sampling::Nearest)
                }
            };
            descriptors.push(Descriptor { set, binding, kind, elements: vec![memory], sampling });
        }
        let added = before..memories(descriptors);
        let mut left = self.run(code, partner);
        left.drain(added);
        left
    }

    /// Runs the entry point of this name in `code`, in this process.
    fn run(&self, code: &[u32], partner: &[u32]) -> Vec<Vec<u8>> {
        let shader = Entry { code, name: &self.name };
        let partner = Entry { code: partner, name: "main" };
        let (stages, vertices) = match self.model {
            ExecutionModel::Fragment => {
                ([(ShaderStageFlags::VERTEX, partner), (ShaderStageFlags::FRAGMENT, shader)], 3)
            }
            ExecutionModel::Vertex => (
                [(ShaderStageFlags::VERTEX, shader), (ShaderStageFlags::GEOMETRY, partner)],
                VERTICES,
            ),
            _ => return self.scene.dispatch(shader, 2),
        };
        self.scene.draw(&Drawing {
            stages: stages.to_vec(),
            vertices,
            first_instance: 1,
            attributes: self.attributes.clone(),
            side: SIDE,
            targets: self.targets.clone(),
        })
    }
}

/// All inputs of an entry point, and the outputs that it writes.
#[derive(Default)]
struct StageIo {
    inputs: BTreeSet<Slot>,
    outputs: BTreeSet<Slot>,
    writes_position: bool,
}

impl StageIo {
    fn of(module: &Declarations, entry: &EntryPoint) -> Self {
        let mut io = Self::default();
        let used: BTreeSet<_> = module.mentioned_by(entry).into_iter().map(|(id, _)| id).collect();
        for variable in module.variables.iter().filter(|it| entry.listed.contains(&it.id)) {
            if variable.class == StorageClass::Input {
                io.inputs.extend(module.slots(variable));
            } else if variable.class == StorageClass::Output && used.contains(&variable.id) {
                io.outputs.extend(module.slots(variable));
                for (_, marks) in module.builtins(variable) {
                    io.writes_position |= marks[&Decoration::BuiltIn] == BuiltIn::Position as u32;
                }
            }
        }
        io
    }
}

fn kinds_by_location(slots: &BTreeSet<Slot>) -> BTreeMap<u32, Kind> {
    slots.iter().map(|slot| (slot.location, slot.number.kind)).collect()
}

fn glsl_scalar(kind: Kind) -> &'static str {
    match kind {
        Kind::Float => "float",
        Kind::Sint => "int",
        Kind::Uint => "uint",
    }
}

fn glsl_vector(kind: Kind) -> &'static str {
    match kind {
        Kind::Float => "vec4",
        Kind::Sint => "ivec4",
        Kind::Uint => "uvec4",
    }
}
