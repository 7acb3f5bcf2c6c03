//! Entry points: their attributes, and the semantics of their inputs and outputs.

use shaderpass_runtime::prelude::*;

use super::Writer;
use crate::print::{Written, put};

/// Direct3D 12's limits on a thread group.
const MOST_THREADS: u64 = 1024;
const DEEPEST_GROUP: u32 = 64;

fn system_value(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        Position => "SV_Position",
        VertexIndex => "SV_VertexID",
        InstanceIndex => "SV_InstanceID",
        ViewIndex => "SV_ViewID",
        ClipDistances => "SV_ClipDistance",
        CullDistances => "SV_CullDistance",
        FrontFacing => "SV_IsFrontFace",
        FragDepth => "SV_Depth",
        PrimitiveIndex => "SV_PrimitiveID",
        Barycentric => "SV_Barycentrics",
        BarycentricNoPerspective => "SV_Barycentrics1",
        SampleIndex => "SV_SampleIndex",
        SampleMask => "SV_Coverage",
        GlobalInvocationId => "SV_DispatchThreadID",
        LocalInvocationId => "SV_GroupThreadID",
        LocalInvocationIndex => "SV_GroupIndex",
        WorkgroupId => "SV_GroupID",
        Layer => "SV_RenderTargetArrayIndex",
        ViewportIndex => "SV_ViewportArrayIndex",
        FragStencilRef => "SV_StencilRef",
        _ => return None,
    })
}

/// The intrinsic that gives an input which has no semantic.
pub fn wave_intrinsic(io: Io) -> Option<&'static str> {
    match io.builtin? {
        Builtin::SubgroupSize => Some("WaveGetLaneCount"),
        Builtin::SubgroupInvocationId => Some("WaveGetLaneIndex"),
        Builtin::HelperInvocation => Some("IsHelperLane"),
        _ => None,
    }
}

impl Writer<'_> {
    pub(super) fn entry_attributes(&mut self, entry: Function) -> Written {
        let module = self.module;
        if module.function_name(entry) != self.names.function(entry) {
            put!(
                self,
                "// The entry point {:?}.\n",
                module.function_name(entry).escape_default().to_string()
            );
        }
        if let Some(size) = module.workgroup_size(entry) {
            let [x, y, z] = size.map(|extent| module.as_index(extent).unwrap_or(1));
            let threads = (u64::from(x) * u64::from(y)).saturating_mul(z.into());
            if threads > MOST_THREADS || z > DEEPEST_GROUP {
                return self.refuse(format_args!(
                    "a workgroup of more than {MOST_THREADS} invocations, or deeper than {DEEPEST_GROUP}"
                ));
            }
            put!(self, "[numthreads({x}, {y}, {z})]\n");
        }
        if module.early_depth_test(entry) == Some(EarlyDepthTest::Force) {
            self.line("[earlydepthstencil]");
        }
        Ok(())
    }

    /// Declares an input or an output. `is_colour` says that locations are render targets.
    pub(super) fn io_field(
        &mut self,
        mut ty: Type,
        name: &str,
        io: Io,
        is_colour: bool,
    ) -> Written {
        let module = self.module;
        if io.component.is_some() {
            return self.refuse("a component of a location here");
        }
        let is_linear = io.interpolation == Some(Interpolation::Linear)
            || io.builtin == Some(Builtin::BarycentricNoPerspective);
        let is_flat =
            matches!(io.interpolation, Some(Interpolation::Flat | Interpolation::PerVertex));
        for (applies, modifier) in [
            (io.invariant, "precise "),
            (is_flat && io.location.is_some() && !is_colour, "nointerpolation "),
            (is_linear, "noperspective "),
            // A flat value is the same wherever it is taken.
            (!is_flat && io.sampling == Some(Sampling::Centroid), "centroid "),
            (!is_flat && io.sampling == Some(Sampling::Sample), "sample "),
        ] {
            self.push(if applies { modifier } else { "" });
        }
        let Some(builtin) = io.builtin else {
            if io.interpolation == Some(Interpolation::PerVertex) {
                ty = module.element_type(ty, 0).unwrap_or(ty);
            }
            self.declarator(ty, name)?;
            let index = io.blend_source.or(io.location).unwrap_or(0);
            self.push(if is_colour { " : SV_Target" } else { " : TEXCOORD" });
            self.number(index);
            return Ok(());
        };
        let Some(semantic) = system_value(builtin) else {
            return self.refuse(format_args!("the builtin `{builtin}`"));
        };
        let TypeKind::Array { length: ArrayLength::Fixed(distances), .. } = module.type_kind(ty)
        else {
            self.declarator(ty, name)?;
            put!(self, " : {semantic}");
            return Ok(());
        };
        // Distances go in up to two vectors, over which a brace list spreads the array.
        self.declarator(Type::vector(Scalar::F32, distances.min(4)), name)?;
        put!(self, " : {semantic}0");
        if distances > 4 {
            self.next_statement();
            self.declarator(Type::vector(Scalar::F32, distances - 4), &format!("{name}_from_4"))?;
            put!(self, " : {semantic}1");
        }
        Ok(())
    }

    /// Appends a brace list if a member of a parameter is an input that the IR has as an array, and
    /// says whether it was. Such an input is declared in another shape.
    pub(super) fn array_input(&mut self, param: Value, index: Value) -> bool {
        let (module, ty) = (self.module, self.module.ty(param));
        let (TypeKind::Struct, Some(member)) = (module.type_kind(ty), module.as_index(index))
        else {
            return false;
        };
        let Some(TypeKind::Array { length: ArrayLength::Fixed(count), .. }) =
            module.element_type(ty, member).map(|it| module.type_kind(it))
        else {
            return false;
        };
        let io = module.members(ty)[member as usize].io;
        let input =
            format!("{}.{}", self.names.value(param), self.names.members[ty][member as usize]);
        if io.interpolation == Some(Interpolation::PerVertex) {
            let at = |vertex| format!("GetAttributeAtVertex({input}, {vertex})");
            put!(self, "{{{}, {}, {}}}", at(0), at(1), at(2));
        } else if io.builtin.is_none() {
            return false;
        } else if count > 4 {
            put!(self, "{{{input}, {input}_from_4}}");
        } else {
            put!(self, "{{{input}}}");
        }
        true
    }
}
