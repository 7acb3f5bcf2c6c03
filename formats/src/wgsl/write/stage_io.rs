//! The inputs and outputs of entry points, for which WGSL has stricter rules than the IR.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::{Written, put};
use crate::wgsl::SUBGROUPS;

impl Writer<'_> {
    /// The attributes of a parameter, a result or a member. `leaves_vertex` says that a vertex
    /// entry point returns it. Relaxed precision is a permission, which WGSL does not take up.
    pub(super) fn io(&mut self, mut io: Io, ty: Type, leaves_vertex: bool) -> Written {
        if io == Io::NONE {
            return Ok(());
        }
        if let Some(builtin) = io.builtin {
            self.require_builtin(builtin)?;
            // Vulkan wants `flat` on integer builtins, and WGSL wants nothing.
            io.interpolation = None;
            io.sampling = None;
        } else if leaves_vertex && ty.scalar().is_some_and(Scalar::is_integer) {
            io.interpolation = Some(Interpolation::Flat);
        }
        if io.interpolation == Some(Interpolation::Flat) {
            // A flat value is the same wherever it is taken.
            io.sampling.take_if(|at| !matches!(at, Sampling::First | Sampling::Either));
        }
        if io.invariant && io.builtin != Some(Builtin::Position) {
            return self.refuse("an invariant output other than the position");
        }
        if io.component.is_some() {
            return self.refuse("a component of a location here");
        }
        if io.blend_source.is_some() {
            self.enable("dual_source_blending");
        }
        if io.interpolation == Some(Interpolation::PerVertex) {
            self.enable("wgpu_per_vertex");
        }
        io.relaxed_precision = false;
        put!(self, "{io}");
        Ok(())
    }

    fn require_builtin(&mut self, builtin: Builtin) -> Written {
        use Builtin::*;
        match builtin {
            Position
            | VertexIndex
            | InstanceIndex
            | ViewIndex
            | FrontFacing
            | FragDepth
            | Barycentric
            | BarycentricNoPerspective
            | SampleIndex
            | SampleMask
            | GlobalInvocationId
            | LocalInvocationId
            | LocalInvocationIndex
            | WorkgroupId
            | NumWorkgroups => {}
            ClipDistances | PrimitiveIndex | DrawIndex => self.enable(builtin.name()),
            NumSubgroups | SubgroupId | SubgroupSize | SubgroupInvocationId => {
                self.enable(SUBGROUPS);
            }
            _ => return self.refuse(format_args!("the builtin `{builtin}`")),
        }
        Ok(())
    }

    /// Refuses what WGSL has, but not in the stage of this entry point.
    pub(super) fn check_stage(&self, entry: Function, stage: Stage) -> Written {
        use Builtin::*;
        let module = self.module;
        for builtin in module.inputs(entry).into_iter().filter_map(|input| input.io.builtin) {
            if matches!(
                (stage, builtin),
                (Stage::Fragment, ClipDistances)
                    | (Stage::Vertex, SubgroupSize | SubgroupInvocationId)
            ) {
                return self.refuse(format_args!("the builtin `{builtin}` as a {stage} input"));
            }
        }
        if stage == Stage::Vertex && module.find_output(entry, Position).is_none() {
            return self.refuse("a vertex entry point without a position");
        }
        Ok(())
    }
}
