//! Entry points, their execution modes, and the decorations of their inputs and outputs.

use shaderpass_runtime::prelude::*;
use spv::{BuiltIn, Capability as Cap, Decoration, ExecutionMode, ExecutionModel, Op};

use super::assembler::{Section, string};
use super::{Writer, Written};

impl Writer<'_> {
    pub(super) fn decorate_io(&mut self, id: u32, member: Option<u32>, io: Io, is_input: bool) {
        if io == Io::NONE {
            return;
        }
        if let Some(which) = io.builtin {
            let Some((builtin, capability)) = builtin(which, is_input) else {
                self.asm.refuse(format_args!("the builtin `{which}`"));
                return;
            };
            self.asm.decorate(id, member, Decoration::BuiltIn, &[builtin as u32]);
            self.asm.require(capability.unwrap_or(Cap::Shader));
        }
        for (decoration, number) in [
            (Decoration::Location, io.location),
            (Decoration::Component, io.component),
            (Decoration::Index, io.blend_source),
        ] {
            if let Some(number) = number {
                self.asm.decorate(id, member, decoration, &[number]);
            }
        }
        let is = |interpolation| io.interpolation == Some(interpolation);
        for (applies, decoration, capability) in [
            (io.invariant && !is_input, Decoration::Invariant, Cap::Shader),
            (is(Interpolation::Flat), Decoration::Flat, Cap::Shader),
            (is(Interpolation::Linear), Decoration::NoPerspective, Cap::Shader),
            (is(Interpolation::PerVertex), Decoration::PerVertexKHR, Cap::FragmentBarycentricKHR),
            (io.sampling == Some(Sampling::Centroid), Decoration::Centroid, Cap::Shader),
            (io.sampling == Some(Sampling::Sample), Decoration::Sample, Cap::SampleRateShading),
            (io.relaxed_precision, Decoration::RelaxedPrecision, Cap::Shader),
        ] {
            if applies {
                self.asm.decorate(id, member, decoration, &[]);
                self.asm.require(capability);
            }
        }
    }

    pub(super) fn entry_points(&mut self) -> Written<()> {
        let module = self.module;
        let is_io = |module: &Module, var| {
            module
                .target(var)
                .is_some_and(|to| matches!(to.space, AddressSpace::Input | AddressSpace::Output))
        };
        let entries = module.globals_used_by_entry_points(is_io);
        for (entry, interface) in &entries {
            let model = match (module.stage(*entry), module.workgroup_size(*entry)) {
                (Some(Stage::Compute), Some(size)) => {
                    // Where an override has a say, the builtin below is what counts.
                    let size = size.map(|extent| module.as_index(extent).unwrap_or(1));
                    self.mode(*entry, ExecutionMode::LocalSize, &size);
                    ExecutionModel::GLCompute
                }
                (Some(Stage::Fragment), _) => {
                    self.fragment_modes(*entry, interface)?;
                    ExecutionModel::Fragment
                }
                (Some(Stage::Vertex), _) => ExecutionModel::Vertex,
                _ => return self.refuse("this stage", module.function_origin(*entry)),
            };
            let mut tail = string(module.function_name(*entry));
            tail.extend(interface.iter().map(|&var| self.values[var]));
            let head = [model as u32, self.functions[*entry]];
            self.asm.write(Section::EntryPoints, Op::EntryPoint, &head, &tail);
        }
        self.specialized_workgroup_size(entries.iter().map(|&(entry, _)| entry))
    }

    fn mode(&mut self, entry: Function, mode: ExecutionMode, operands: &[u32]) {
        let head = [self.functions[entry], mode as u32];
        self.asm.write(Section::ExecutionModes, Op::ExecutionMode, &head, operands);
    }

    fn fragment_modes(&mut self, entry: Function, interface: &[Value]) -> Written<()> {
        let module = self.module;
        self.mode(entry, ExecutionMode::OriginUpperLeft, &[]);
        // The lowering gives each field a variable of its own, unless a user's pass has made blocks.
        let mut builtins = Vec::new();
        for &var in interface {
            let held = module.target(var).map_or(Type::INVALID, |to| to.pointee);
            builtins.extend(module.attributes(var).io.builtin);
            builtins.extend(module.members(held).iter().filter_map(|member| member.io.builtin));
        }
        if builtins.contains(&Builtin::FragDepth) {
            self.mode(entry, ExecutionMode::DepthReplacing, &[]);
        }
        if builtins.contains(&Builtin::FragStencilRef) {
            self.mode(entry, ExecutionMode::StencilRefReplacingEXT, &[]);
        }
        let depth_mode = match module.early_depth_test(entry) {
            None => return Ok(()),
            Some(EarlyDepthTest::Force) => ExecutionMode::EarlyFragmentTests,
            Some(EarlyDepthTest::GreaterEqual) => ExecutionMode::DepthGreater,
            Some(EarlyDepthTest::LessEqual) => ExecutionMode::DepthLess,
            Some(EarlyDepthTest::Unchanged) => ExecutionMode::DepthUnchanged,
            Some(test) => {
                let origin = module.function_origin(entry);
                return self.refuse(format_args!("the depth test `{test}`"), origin);
            }
        };
        self.mode(entry, depth_mode, &[]);
        Ok(())
    }

    /// In Vulkan 1.1, only the builtin `WorkgroupSize` can be made of specialization constants, and
    /// it holds for every compute entry point of the module.
    fn specialized_workgroup_size(
        &mut self,
        entries: impl Iterator<Item = Function> + Clone,
    ) -> Written<()> {
        let module = self.module;
        let mut sizes = entries.filter_map(|entry| Some((entry, module.workgroup_size(entry)?)));
        let is_known = |size: [Value; 3]| size.iter().all(|&extent| module.is_constant(extent));
        let Some((entry, size)) = sizes.clone().find(|&(_, size)| !is_known(size)) else {
            return Ok(());
        };
        let meaning = |size: [Value; 3]| size.map(|extent| module.as_index(extent).ok_or(extent));
        if sizes.any(|(_, other)| meaning(other) != meaning(size)) {
            let what = "a kept override in a workgroup size beside an entry point of another size: \
                        write one entry point, or give the override a value";
            return self.refuse(what, module.function_origin(entry));
        }
        if size.iter().any(|&it| !module.is_constant(it) && module.size_of(module.ty(it)) != 4) {
            let what = "a kept override of other than 32 bits in a workgroup size";
            return self.refuse(what, module.function_origin(entry));
        }
        self.is_in_root = true;
        let extents = meaning(size).map(|extent| match extent {
            Ok(known) => self.literal(known),
            Err(value) => self.converted(value, Scalar::U32),
        });
        let id = self.compute(Op::CompositeConstruct, Type::VEC3U, &extents);
        self.is_in_root = false;
        self.asm.decorate(id, None, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        Ok(())
    }
}

fn builtin(builtin: Builtin, is_input: bool) -> Option<(BuiltIn, Option<Cap>)> {
    let ballot = Some(Cap::GroupNonUniformBallot);
    Some(match builtin {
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
        Builtin::NumWorkgroups => (BuiltIn::NumWorkgroups, None),
        Builtin::Layer if is_input => (BuiltIn::Layer, Some(Cap::Geometry)),
        Builtin::Layer => (BuiltIn::Layer, Some(Cap::ShaderViewportIndexLayerEXT)),
        Builtin::ViewportIndex if is_input => (BuiltIn::ViewportIndex, Some(Cap::MultiViewport)),
        Builtin::ViewportIndex => (BuiltIn::ViewportIndex, Some(Cap::ShaderViewportIndexLayerEXT)),
        Builtin::HelperInvocation => (BuiltIn::HelperInvocation, None),
        Builtin::SamplePosition => (BuiltIn::SamplePosition, Some(Cap::SampleRateShading)),
        Builtin::FragStencilRef => (BuiltIn::FragStencilRefEXT, Some(Cap::StencilExportEXT)),
        Builtin::DeviceIndex => (BuiltIn::DeviceIndex, Some(Cap::DeviceGroup)),
        Builtin::SubgroupEqMask => (BuiltIn::SubgroupEqMask, ballot),
        Builtin::SubgroupGeMask => (BuiltIn::SubgroupGeMask, ballot),
        Builtin::SubgroupGtMask => (BuiltIn::SubgroupGtMask, ballot),
        Builtin::SubgroupLeMask => (BuiltIn::SubgroupLeMask, ballot),
        Builtin::SubgroupLtMask => (BuiltIn::SubgroupLtMask, ballot),
        _ => return None,
    })
}
