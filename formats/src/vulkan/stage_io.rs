//! Flattening a stage's inputs and outputs: one field for each builtin and each location.

use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::{Built, Refusal};

/// More fields than any device has locations and components for.
const MOST_FIELDS: usize = 1024;

/// An input or an output as the author declared it.
#[derive(Clone, Debug)]
pub struct Varying {
    /// A `private` variable that stands for it, of any type that Vulkan allows there. A builtin
    /// may be signed where the IR's is not, and the sample mask is an array.
    pub var: Value,
    pub is_output: bool,
    pub io: Io,
    /// For a block: what each member says for itself.
    pub members: Vec<Io>,
}

/// A scalar or vector at a location, or a builtin.
pub(super) struct Leaf {
    pub name: String,
    /// Its type in the variable.
    pub ty: Type,
    pub io: Io,
    /// The way to it in the variable.
    pub path: SmallVec<[u32; 4]>,
}

/// Most varyings are one leaf.
type Leaves = SmallVec<[Leaf; 1]>;

struct Flattener<'a> {
    module: &'a Module,
    origin: Origin,
    next_location: Option<u32>,
    leaves: Leaves,
}

/// The leaves of a varying, in the order of its type.
pub(super) fn flatten(module: &Module, varying: &Varying) -> Built<Leaves> {
    let ty = module.target(varying.var).map_or(Type::INVALID, |to| to.pointee);
    let origin = module.def(varying.var).map_or(Origin::Unknown, |def| module.origin(def));
    let name = module.name(varying.var).unwrap_or_default().to_owned();
    let mut flattener =
        Flattener { module, origin, next_location: varying.io.location, leaves: Leaves::new() };
    flattener.add(Leaf { name, ty, io: varying.io, path: SmallVec::new() }, &varying.members)?;
    Ok(flattener.leaves)
}

impl Flattener<'_> {
    fn add(&mut self, mut whole: Leaf, members: &[Io]) -> Built<()> {
        let module = self.module;
        if self.leaves.len() >= MOST_FIELDS {
            return self.refuse(format!("an input or output has more than {MOST_FIELDS} parts"));
        }
        if whole.io.builtin.is_some() {
            whole.io = only_for_builtin(whole.io);
            self.leaves.push(whole);
            return Ok(());
        }
        let is_per_vertex = whole.io.interpolation == Some(Interpolation::PerVertex);
        let one = if is_per_vertex { module.element_type(whole.ty, 0) } else { Some(whole.ty) };
        if let Some((scalar, lanes)) = one.and_then(Type::as_lanes) {
            let Some(location) = self.next_location else {
                return self
                    .refuse(format!("the input or output `{}` has no location", whole.name));
            };
            whole.io.location = Some(location);
            self.next_location = location.checked_add((scalar.size() * lanes).div_ceil(16));
            self.leaves.push(whole);
            return Ok(());
        }
        if is_per_vertex {
            return self.refuse("a per-vertex input must be an array of scalars or vectors");
        }
        let Some(count) = module.element_count(whole.ty) else {
            return self.refuse("an input or output must have a fixed size");
        };
        let mut declared = module.members(whole.ty).into_iter();
        for index in 0..count {
            let mut part = Leaf {
                name: String::new(),
                ty: module.element_type(whole.ty, index).unwrap_or(Type::INVALID),
                io: whole.io,
                path: whole.path.clone(),
            };
            part.path.push(index);
            let Some(member) = declared.next() else {
                if !whole.name.is_empty() {
                    part.name = format!("{}_{index}", whole.name);
                }
                // Each block of an array has the qualifiers of the members, at further locations.
                let mut own = members.to_vec();
                for io in own.iter_mut().skip(if index == 0 { members.len() } else { 0 }) {
                    io.location = None;
                }
                self.add(part, &own)?;
                continue;
            };
            let is_block = !members.is_empty() || whole.name.is_empty();
            part.name =
                if is_block { member.name } else { format!("{}_{}", whole.name, member.name) };
            if let Some(&own) = members.get(index as usize) {
                part.io = merged(whole.io, own);
                self.next_location = own.location.or(self.next_location);
            }
            self.add(part, &[])?;
        }
        Ok(())
    }

    fn refuse(&self, message: impl Into<String>) -> Built<()> {
        Err(Refusal::new(message, self.origin))
    }
}

fn merged(block: Io, mut member: Io) -> Io {
    member.interpolation = member.interpolation.or(block.interpolation);
    member.sampling = member.sampling.or(block.sampling);
    member.blend_source = member.blend_source.or(block.blend_source);
    member.invariant |= block.invariant;
    member.relaxed_precision |= block.relaxed_precision;
    member
}

/// Vulkan wants an integer builtin to be flat, which the writer sees to.
fn only_for_builtin(declared: Io) -> Io {
    let mut io = Io::NONE;
    io.builtin = declared.builtin;
    io.invariant = declared.invariant;
    if matches!(declared.builtin, Some(Builtin::Barycentric | Builtin::BarycentricNoPerspective)) {
        io.sampling = declared.sampling;
    }
    io
}

impl Leaf {
    /// Its type as a parameter or a result.
    pub fn outer_type(&self, module: &mut Module) -> Type {
        if self.io.builtin == Some(Builtin::SampleMask) {
            return Type::U32;
        }
        if self.io.interpolation == Some(Interpolation::PerVertex) {
            let element = module.element_type(self.ty, 0).unwrap_or(Type::INVALID);
            return module.array_type(element, 3);
        }
        if self.io.builtin.is_some() && self.ty.scalar() == Some(Scalar::I32) {
            return self.ty.with_scalar(Scalar::U32);
        }
        self.ty
    }

    /// The parameter as the author's type.
    pub fn inward(&self, b: &Builder<'_>, param: Value) -> Value {
        if b.ty(param) == self.ty {
            return param;
        }
        if self.ty.as_lanes().is_some() {
            return b.bitcast(param, self.ty);
        }
        let element = b.element_type(self.ty, 0).unwrap_or(Type::INVALID);
        let mut parts = Vec::new();
        for index in 0..b.element_count(self.ty).unwrap_or(0).min(4) {
            parts.push(match (self.io.builtin, index) {
                (None, _) => b.access(param, [index]),
                (Some(_), 0) => with_type(b, param, element),
                (Some(_), _) => b.zero(element),
            });
        }
        b.construct(self.ty, parts)
    }

    /// The author's value as a member of the result.
    pub fn outward(&self, b: &Builder<'_>, mut value: Value, ty: Type) -> Value {
        if self.io.builtin == Some(Builtin::SampleMask) && b.is_aggregate(self.ty) {
            value = b.access(value, [0_u32]);
        }
        with_type(b, value, ty)
    }
}

fn with_type(b: &Builder<'_>, value: Value, ty: Type) -> Value {
    if b.ty(value) == ty { value } else { b.bitcast(value, ty) }
}
