//! Names and decorations.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use spv::{BuiltIn, Decoration, FPFastMathMode, Op as Spv};

use super::Reader;
use super::ids::Item;
use super::words::{Instruction, Operands};
use crate::vulkan::Built;

/// What stands for the member, where a whole id is meant.
const WHOLE: u32 = u32::MAX;

/// All that is said of an id, or of a member of a struct.
#[derive(Clone, Copy, Default)]
pub struct Decorations {
    pub io: Io,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub attachment: Option<u32>,
    pub spec_id: Option<u32>,
    pub offset: Option<u32>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub is_row_major: bool,
    pub is_block: bool,
    pub is_buffer_block: bool,
    pub is_workgroup_size: bool,
    pub is_coherent: bool,
    pub is_volatile: bool,
    pub is_aliased: bool,
    pub is_read_only: bool,
    pub is_write_only: bool,
    /// For a member, the position of its `OpMemberName`.
    pub name: u32,
}

pub struct Annotations {
    /// For an id and a member, the index in `all`.
    by_target: FxHashMap<(u32, u32), u32>,
    /// The first is for whatever has none.
    all: Vec<Decorations>,
    /// The position of each decoration of a whole id, since the id may turn out to be a group.
    listed: Vec<(u32, u32)>,
    is_listed_in_order: bool,
}

impl Annotations {
    /// With room for a small shader.
    pub fn new() -> Self {
        let mut all = Vec::with_capacity(56);
        all.push(Decorations::default());
        Self {
            by_target: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            all,
            listed: Vec::with_capacity(56),
            is_listed_in_order: false,
        }
    }

    pub fn of(&self, id: u32) -> &Decorations {
        self.of_member(id, WHOLE)
    }

    pub fn of_member(&self, id: u32, member: u32) -> &Decorations {
        &self.all[self.by_target.get(&(id, member)).map_or(0, |&index| index as usize)]
    }

    fn edit(&mut self, id: u32, member: u32) -> &mut Decorations {
        let index = *self.by_target.entry((id, member)).or_insert_with(|| {
            self.all.push(Decorations::default());
            self.all.len() as u32 - 1
        });
        &mut self.all[index as usize]
    }
}

impl Reader<'_> {
    pub(super) fn annotation(&mut self, inst: Instruction<'_>) -> Built<()> {
        let mut operands = inst.operands();
        let [id] = operands.take()?;
        match inst.op {
            Spv::Name => self.entry_mut(id)?.name = inst.at,
            Spv::MemberName => {
                let [member] = operands.take()?;
                self.annotations.edit(id, member).name = inst.at;
            }
            Spv::Decorate | Spv::DecorateId | Spv::DecorateString => {
                self.annotations.listed.push((id, inst.at));
                self.annotations.is_listed_in_order = false;
                self.decorate(id, WHOLE, operands)?;
            }
            Spv::MemberDecorate | Spv::MemberDecorateString => {
                let [member] = operands.take()?;
                self.decorate(id, member, operands)?;
            }
            Spv::DecorationGroup => self.declare(id, Item::Other)?,
            Spv::GroupDecorate | Spv::GroupMemberDecorate => {
                while let Some(target) = operands.optional() {
                    let [member] =
                        if inst.op == Spv::GroupDecorate { [WHOLE] } else { operands.take()? };
                    self.apply_group(id, target, member)?;
                }
            }
            op => return self.unsupported_instruction(op),
        }
        Ok(())
    }

    fn apply_group(&mut self, group: u32, target: u32, member: u32) -> Built<()> {
        let Annotations { listed, is_listed_in_order, .. } = &mut self.annotations;
        if !std::mem::replace(is_listed_in_order, true) {
            listed.sort_unstable();
            let count = listed.len();
            self.spend(count)?;
        }
        let mut next = self.annotations.listed.partition_point(|&(id, _)| id < group);
        while let Some(&(id, at)) = self.annotations.listed.get(next)
            && id == group
        {
            self.spend(1)?;
            let inst = Instruction::read(self.words, at)?;
            self.decorate(target, member, inst.with_args(&inst.args[1..]))?;
            next += 1;
        }
        Ok(())
    }

    fn decorate(&mut self, id: u32, member: u32, mut operands: Operands<'_>) -> Built<()> {
        let [number] = operands.take()?;
        let known = Decoration::from_u32(number);
        let Some(decoration) = known else { return self.unsupported("decoration", known, number) };
        if has_no_effect(decoration) {
            return Ok(());
        }
        let marks = &mut self.entry_mut(id)?.marks;
        match decoration {
            // A member's arithmetic is that of the instructions which compute it.
            Decoration::NoContraction if member != WHOLE => return Ok(()),
            Decoration::NoContraction => {
                marks.precise = true;
                return Ok(());
            }
            Decoration::RelaxedPrecision if member == WHOLE => {
                marks.relaxed = true;
                return Ok(());
            }
            Decoration::FPFastMathMode => {
                let allowed = FPFastMathMode::from_bits_retain(operands.all::<1>()?[0]);
                marks.precise |=
                    !allowed.intersects(FPFastMathMode::FAST | FPFastMathMode::ALLOW_TRANSFORM);
                return Ok(());
            }
            _ => {}
        }
        let mut builtin = None;
        if decoration == Decoration::BuiltIn && operands.words != [BuiltIn::WorkgroupSize as u32] {
            builtin = Some(self.builtin(operands.all::<1>()?[0])?);
        }
        let number_given = || operands.all().map(|[number]| Some(number));
        let own = self.annotations.edit(id, member);
        match decoration {
            Decoration::BuiltIn if builtin.is_none() => own.is_workgroup_size = true,
            Decoration::BuiltIn => own.io.builtin = builtin,
            Decoration::Location => own.io.location = number_given()?,
            Decoration::Component => own.io.component = number_given()?.filter(|&first| first > 0),
            Decoration::Index => own.io.blend_source = number_given()?,
            Decoration::Flat if own.io.interpolation == Some(Interpolation::PerVertex) => {}
            Decoration::Flat => own.io.interpolation = Some(Interpolation::Flat),
            Decoration::NoPerspective => {
                _ = own.io.interpolation.get_or_insert(Interpolation::Linear)
            }
            Decoration::PerVertexKHR => own.io.interpolation = Some(Interpolation::PerVertex),
            Decoration::Centroid => _ = own.io.sampling.get_or_insert(Sampling::Centroid),
            Decoration::Sample => own.io.sampling = Some(Sampling::Sample),
            Decoration::Invariant => own.io.invariant = true,
            Decoration::RelaxedPrecision => own.io.relaxed_precision = true,
            Decoration::DescriptorSet => own.set = number_given()?,
            Decoration::Binding => own.binding = number_given()?,
            Decoration::InputAttachmentIndex => own.attachment = number_given()?,
            Decoration::SpecId => own.spec_id = number_given()?,
            Decoration::Offset => own.offset = number_given()?,
            Decoration::ArrayStride => own.array_stride = number_given()?,
            Decoration::MatrixStride => own.matrix_stride = number_given()?,
            Decoration::RowMajor => own.is_row_major = true,
            Decoration::ColMajor => own.is_row_major = false,
            Decoration::Block => own.is_block = true,
            Decoration::BufferBlock => own.is_buffer_block = true,
            Decoration::Coherent => own.is_coherent = true,
            Decoration::Volatile => own.is_volatile = true,
            Decoration::Aliased => own.is_aliased = true,
            Decoration::NonWritable => own.is_read_only = true,
            Decoration::NonReadable => own.is_write_only = true,
            _ => return self.unsupported("decoration", known, number),
        }
        Ok(())
    }

    fn builtin(&self, number: u32) -> Built<Builtin> {
        let known = BuiltIn::from_u32(number);
        let Some(builtin) = known else { return self.unsupported("builtin", known, number) };
        Ok(match builtin {
            BuiltIn::Position | BuiltIn::FragCoord => Builtin::Position,
            BuiltIn::PointSize => Builtin::PointSize,
            BuiltIn::ClipDistance => Builtin::ClipDistances,
            BuiltIn::CullDistance => Builtin::CullDistances,
            BuiltIn::VertexIndex => Builtin::VertexIndex,
            BuiltIn::InstanceIndex => Builtin::InstanceIndex,
            BuiltIn::BaseVertex => Builtin::BaseVertex,
            BuiltIn::BaseInstance => Builtin::BaseInstance,
            BuiltIn::DrawIndex => Builtin::DrawIndex,
            BuiltIn::ViewIndex => Builtin::ViewIndex,
            BuiltIn::DeviceIndex => Builtin::DeviceIndex,
            BuiltIn::Layer => Builtin::Layer,
            BuiltIn::ViewportIndex => Builtin::ViewportIndex,
            BuiltIn::PrimitiveId => Builtin::PrimitiveIndex,
            BuiltIn::PointCoord => Builtin::PointCoord,
            BuiltIn::FrontFacing => Builtin::FrontFacing,
            BuiltIn::SampleId => Builtin::SampleIndex,
            BuiltIn::SamplePosition => Builtin::SamplePosition,
            BuiltIn::SampleMask => Builtin::SampleMask,
            BuiltIn::FragDepth => Builtin::FragDepth,
            BuiltIn::FragStencilRefEXT => Builtin::FragStencilRef,
            BuiltIn::HelperInvocation => Builtin::HelperInvocation,
            BuiltIn::BaryCoordKHR => Builtin::Barycentric,
            BuiltIn::BaryCoordNoPerspKHR => Builtin::BarycentricNoPerspective,
            BuiltIn::NumWorkgroups => Builtin::NumWorkgroups,
            BuiltIn::WorkgroupId => Builtin::WorkgroupId,
            BuiltIn::LocalInvocationId => Builtin::LocalInvocationId,
            BuiltIn::GlobalInvocationId => Builtin::GlobalInvocationId,
            BuiltIn::LocalInvocationIndex => Builtin::LocalInvocationIndex,
            BuiltIn::SubgroupSize => Builtin::SubgroupSize,
            BuiltIn::NumSubgroups => Builtin::NumSubgroups,
            BuiltIn::SubgroupId => Builtin::SubgroupId,
            BuiltIn::SubgroupLocalInvocationId => Builtin::SubgroupInvocationId,
            BuiltIn::SubgroupEqMask => Builtin::SubgroupEqMask,
            BuiltIn::SubgroupGeMask => Builtin::SubgroupGeMask,
            BuiltIn::SubgroupGtMask => Builtin::SubgroupGtMask,
            BuiltIn::SubgroupLeMask => Builtin::SubgroupLeMask,
            BuiltIn::SubgroupLtMask => Builtin::SubgroupLtMask,
            _ => return self.unsupported("builtin", known, number),
        })
    }
}

/// Promises that only permit optimizations, and notes for tools. `NonUniform` is among them because
/// the writers take every index that is not a constant to be non-uniform.
fn has_no_effect(decoration: Decoration) -> bool {
    use Decoration::*;
    matches!(
        decoration,
        Restrict
            | RestrictPointer
            | Uniform
            | UniformId
            | NonUniform
            | NoSignedWrap
            | NoUnsignedWrap
            | Alignment
            | GLSLShared
            | GLSLPacked
            | LinkageAttributes
            | CounterBuffer
            | UserSemantic
            | UserTypeGOOGLE
    )
}
