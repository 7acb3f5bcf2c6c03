//! Module-scope variables and entry points.

use shaderpass_runtime::prelude::*;
use spv::{
    BuiltIn, Capability as Cap, Decoration, ExecutionMode, ExecutionModel, ImageFormat, Op,
    StorageClass,
};

use super::assembler::{Section, string};
use super::types::{image_format, storage_class};
use super::{Writer, Written};

impl Writer<'_> {
    pub(super) fn globals(&mut self) -> Written<()> {
        let module = self.module;
        let is_barrier = |module: &Module, inst| {
            use BuiltinFn::*;
            matches!(
                module.op(inst),
                shaderpass_runtime::ir::Op::Builtin(
                    StorageBarrier | StorageFence | TextureBarrier | TextureFence
                )
            )
        };
        // Without the decoration, a barrier need not make writes visible to other invocations.
        let synchronizes = !module.find_where(is_barrier).is_empty();
        let holds_16_bits =
            module.types_holding(|ty| ty.scalar().is_some_and(|scalar| scalar.size() == 2));
        for var in module.globals().into_iter().filter_map(|var| module.def_as::<Var>(var)) {
            let (pointer, origin) = (module.target(var.result), module.origin(var.inst));
            let held = pointer.map_or(module.ty(var.result), |to| to.pointee);
            let one = module.resource_type(held);
            let access = match module.type_kind(one) {
                TypeKind::AccelerationStructure { .. } => {
                    return self.refuse("ray queries", origin);
                }
                TypeKind::Texture(Texture { class: TextureClass::External, .. }) => {
                    return self.refuse("external textures", origin);
                }
                TypeKind::Texture(Texture {
                    class: TextureClass::Storage(format, access), ..
                }) => {
                    self.require_formatless(image_format(format), access);
                    Some(access)
                }
                _ => pointer.filter(|to| to.space == AddressSpace::Storage).map(|to| to.access),
            };
            if let Some(to) = pointer.filter(|_| holds_16_bits[one]) {
                self.require_16_bit_storage(to.space);
            }
            let id = self.variable(var, pointer);
            self.decorate_variable(id, module.attributes(var.result), access, synchronizes);
            self.decorate_io(
                id,
                None,
                module.attributes(var.result).io,
                pointer.is_some_and(|to| to.space == AddressSpace::Input),
            );
        }
        Ok(())
    }

    fn require_formatless(&mut self, format: ImageFormat, access: AccessMode) {
        let needs = [
            (access.reads(), Cap::StorageImageReadWithoutFormat),
            (access.writes(), Cap::StorageImageWriteWithoutFormat),
        ];
        needs
            .into_iter()
            .filter(|&(does, _)| does && format == ImageFormat::Unknown)
            .for_each(|(_, capability)| self.asm.require(capability));
    }

    fn require_16_bit_storage(&mut self, space: AddressSpace) {
        self.asm.require(match space {
            AddressSpace::Storage => Cap::StorageBuffer16BitAccess,
            AddressSpace::Uniform => Cap::UniformAndStorageBuffer16BitAccess,
            AddressSpace::Immediate => Cap::StoragePushConstant16,
            AddressSpace::Input | AddressSpace::Output => Cap::StorageInputOutput16,
            _ => return,
        });
    }

    fn variable(&mut self, var: Var, pointer: Option<Pointer>) -> u32 {
        let class = pointer.map_or(StorageClass::UniformConstant, |to| storage_class(to.space));
        let mut ty = self.ty(self.module.ty(var.result));
        if pointer.is_none() {
            ty = self.pointer_to(class, ty);
        }
        let private = pointer.filter(|to| to.space == AddressSpace::Private);
        let initializer = private.map(|to| match var.initializer {
            Some(value) => self.id(value),
            None => self.zero(to.pointee),
        });
        let id = self.asm.id();
        self.asm.write(
            Section::Globals,
            Op::Variable,
            &[ty, id, class as u32],
            initializer.as_slice(),
        );
        self.name(id, self.module.name(var.result));
        self.values[var.result] = id;
        id
    }

    fn decorate_variable(
        &mut self,
        id: u32,
        attributes: Attributes,
        access: Option<AccessMode>,
        synchronizes: bool,
    ) {
        if let Some(Binding { group, binding }) = attributes.binding {
            self.asm.decorate(id, None, Decoration::DescriptorSet, &[group]);
            self.asm.decorate(id, None, Decoration::Binding, &[binding]);
        }
        for (applies, decoration) in [
            (access == Some(AccessMode::Read), Decoration::NonWritable),
            (access == Some(AccessMode::Write), Decoration::NonReadable),
            (
                attributes.coherent || synchronizes && access.is_some_and(AccessMode::writes),
                Decoration::Coherent,
            ),
            (attributes.volatile, Decoration::Volatile),
        ] {
            if applies {
                self.asm.decorate(id, None, decoration, &[]);
            }
        }
    }

    pub(super) fn decorate_io(&mut self, id: u32, member: Option<u32>, io: Io, is_input: bool) {
        let builtin = io.builtin.map(|which| builtin(which, is_input));
        let numbers = [
            (Decoration::BuiltIn, builtin.map(|(builtin, _)| builtin as u32)),
            (Decoration::Location, io.location),
            (Decoration::Index, io.blend_source),
        ];
        for (decoration, number) in numbers {
            number
                .into_iter()
                .for_each(|number| self.asm.decorate(id, member, decoration, &[number]));
        }
        builtin
            .and_then(|(_, capability)| capability)
            .into_iter()
            .for_each(|capability| self.asm.require(capability));
        for (applies, decoration, capability) in [
            (io.invariant && !is_input, Decoration::Invariant, Cap::Shader),
            (io.interpolation == Some(Interpolation::Flat), Decoration::Flat, Cap::Shader),
            (
                io.interpolation == Some(Interpolation::Linear),
                Decoration::NoPerspective,
                Cap::Shader,
            ),
            (
                io.interpolation == Some(Interpolation::PerVertex),
                Decoration::PerVertexKHR,
                Cap::FragmentBarycentricKHR,
            ),
            (io.sampling == Some(Sampling::Centroid), Decoration::Centroid, Cap::Shader),
            (io.sampling == Some(Sampling::Sample), Decoration::Sample, Cap::SampleRateShading),
        ] {
            if applies {
                self.asm.decorate(id, member, decoration, &[]);
                self.asm.require(capability);
            }
        }
    }

    pub(super) fn entry_points(&mut self) {
        let module = self.module;
        let is_io = |module: &Module, var| {
            module
                .target(var)
                .is_some_and(|to| matches!(to.space, AddressSpace::Input | AddressSpace::Output))
        };
        for (entry, interface) in module.globals_used_by_entry_points(is_io) {
            let id = self.functions[entry];
            let mut mode = |mode: ExecutionMode, operands: &[u32]| {
                self.asm.write(
                    Section::ExecutionModes,
                    Op::ExecutionMode,
                    &[id, mode as u32],
                    operands,
                )
            };
            let model = match (module.stage(entry), module.workgroup_size(entry)) {
                (_, Some(size)) => {
                    mode(
                        ExecutionMode::LocalSize,
                        &size.map(|extent| module.as_index(extent).unwrap_or(1)),
                    );
                    ExecutionModel::GLCompute
                }
                (Some(Stage::Fragment), _) => {
                    let ios = |&var: &Value| {
                        module
                            .members(module.target(var).map_or(Type::INVALID, |to| to.pointee))
                            .into_iter()
                            .map(|member| member.io)
                            .chain([module.attributes(var).io])
                    };
                    let writes_depth = interface
                        .iter()
                        .flat_map(ios)
                        .any(|io| io.builtin == Some(Builtin::FragDepth));
                    let modes = [
                        Some(ExecutionMode::OriginUpperLeft),
                        writes_depth.then_some(ExecutionMode::DepthReplacing),
                        module.early_depth_test(entry).map(depth_mode),
                    ];
                    modes.into_iter().flatten().for_each(|each| mode(each, &[]));
                    ExecutionModel::Fragment
                }
                _ => ExecutionModel::Vertex,
            };
            let mut tail = string(module.function_name(entry));
            tail.extend(interface.iter().map(|&var| self.values[var]));
            self.asm.write(Section::EntryPoints, Op::EntryPoint, &[model as u32, id], &tail);
        }
    }
}

fn depth_mode(test: EarlyDepthTest) -> ExecutionMode {
    match test {
        EarlyDepthTest::GreaterEqual => ExecutionMode::DepthGreater,
        EarlyDepthTest::LessEqual => ExecutionMode::DepthLess,
        EarlyDepthTest::Unchanged => ExecutionMode::DepthUnchanged,
        _ => ExecutionMode::EarlyFragmentTests,
    }
}

fn builtin(builtin: Builtin, is_input: bool) -> (BuiltIn, Option<Cap>) {
    match builtin {
        Builtin::Position if is_input => (BuiltIn::FragCoord, None),
        Builtin::Position => (BuiltIn::Position, None),
        Builtin::VertexIndex => (BuiltIn::VertexIndex, None),
        Builtin::InstanceIndex => (BuiltIn::InstanceIndex, None),
        Builtin::BaseVertex => (BuiltIn::BaseVertex, Some(Cap::DrawParameters)),
        Builtin::BaseInstance => (BuiltIn::BaseInstance, Some(Cap::DrawParameters)),
        Builtin::DrawIndex => (BuiltIn::DrawIndex, Some(Cap::DrawParameters)),
        Builtin::ViewIndex => (BuiltIn::ViewIndex, Some(Cap::MultiView)),
        Builtin::ClipDistances => (BuiltIn::ClipDistance, Some(Cap::ClipDistance)),
        Builtin::CullDistances => (BuiltIn::CullDistance, Some(Cap::CullDistance)),
        Builtin::PointSize => (BuiltIn::PointSize, None),
        Builtin::PointCoord => (BuiltIn::PointCoord, None),
        Builtin::FrontFacing => (BuiltIn::FrontFacing, None),
        Builtin::FragDepth => (BuiltIn::FragDepth, None),
        Builtin::PrimitiveIndex => (BuiltIn::PrimitiveId, Some(Cap::Geometry)),
        Builtin::Barycentric => (BuiltIn::BaryCoordKHR, Some(Cap::FragmentBarycentricKHR)),
        Builtin::BarycentricNoPerspective => {
            (BuiltIn::BaryCoordNoPerspKHR, Some(Cap::FragmentBarycentricKHR))
        }
        Builtin::SampleIndex => (BuiltIn::SampleId, Some(Cap::SampleRateShading)),
        Builtin::SampleMask => (BuiltIn::SampleMask, None),
        Builtin::GlobalInvocationId => (BuiltIn::GlobalInvocationId, None),
        Builtin::LocalInvocationId => (BuiltIn::LocalInvocationId, None),
        Builtin::LocalInvocationIndex => (BuiltIn::LocalInvocationIndex, None),
        Builtin::WorkgroupId => (BuiltIn::WorkgroupId, None),
        Builtin::NumSubgroups => (BuiltIn::NumSubgroups, Some(Cap::GroupNonUniform)),
        Builtin::SubgroupId => (BuiltIn::SubgroupId, Some(Cap::GroupNonUniform)),
        Builtin::SubgroupSize => (BuiltIn::SubgroupSize, Some(Cap::GroupNonUniform)),
        Builtin::SubgroupInvocationId => {
            (BuiltIn::SubgroupLocalInvocationId, Some(Cap::GroupNonUniform))
        }
        _ => (BuiltIn::NumWorkgroups, None),
    }
}
