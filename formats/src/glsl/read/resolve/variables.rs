//! The builtin variables and constants.

use shaderpass_runtime::ir::{Builtin, Scalar, Stage, Type};

#[derive(Clone, Copy)]
pub struct BuiltinVariable {
    pub builtin: Builtin,
    /// Of the variable, or of its elements.
    pub ty: Type,
    pub is_output: bool,
}

impl BuiltinVariable {
    /// An array's length is the one that the shader declares or implies.
    pub fn is_array(self) -> bool {
        matches!(
            self.builtin,
            Builtin::ClipDistances | Builtin::CullDistances | Builtin::SampleMask
        )
    }
}

macro_rules! variables {
    ($($stages:pat => $direction:ident $($name:literal)|+ $builtin:ident $ty:ident;)*) => {
        pub fn builtin_variable(name: &str, stage: Stage) -> Option<BuiltinVariable> {
            use Stage::*;
            Some(match (name, stage) {
                $(($($name)|+, $stages) => BuiltinVariable {
                    builtin: Builtin::$builtin,
                    ty: Type::$ty,
                    is_output: matches!(Direction::$direction, Direction::Out),
                },)*
                _ => return None,
            })
        }

        pub const VARIABLE_NAMES: &[&str] = &[$($($name,)+)*];
    };
}

enum Direction {
    In,
    Out,
}

variables! {
    Vertex => In "gl_VertexIndex" VertexIndex I32;
    Vertex => In "gl_InstanceIndex" InstanceIndex I32;
    Vertex => In "gl_BaseVertex" | "gl_BaseVertexARB" BaseVertex I32;
    Vertex => In "gl_BaseInstance" | "gl_BaseInstanceARB" BaseInstance I32;
    Vertex => In "gl_DrawID" | "gl_DrawIDARB" DrawIndex I32;
    Vertex => Out "gl_Position" Position VEC4F;
    Vertex => Out "gl_PointSize" PointSize F32;
    Vertex => Out "gl_ClipDistance" ClipDistances F32;
    Vertex => Out "gl_CullDistance" CullDistances F32;
    Vertex => Out "gl_Layer" Layer I32;
    Vertex => Out "gl_ViewportIndex" ViewportIndex I32;

    Fragment => In "gl_FragCoord" Position VEC4F;
    Fragment => In "gl_FrontFacing" FrontFacing BOOL;
    Fragment => In "gl_PointCoord" PointCoord VEC2F;
    Fragment => In "gl_ClipDistance" ClipDistances F32;
    Fragment => In "gl_CullDistance" CullDistances F32;
    Fragment => In "gl_PrimitiveID" PrimitiveIndex I32;
    Fragment => In "gl_SampleID" SampleIndex I32;
    Fragment => In "gl_SamplePosition" SamplePosition VEC2F;
    Fragment => In "gl_SampleMaskIn" SampleMask I32;
    Fragment => In "gl_Layer" Layer I32;
    Fragment => In "gl_ViewportIndex" ViewportIndex I32;
    Fragment => In "gl_HelperInvocation" HelperInvocation BOOL;
    Fragment => In "gl_BaryCoordEXT" Barycentric VEC3F;
    Fragment => In "gl_BaryCoordNoPerspEXT" BarycentricNoPerspective VEC3F;
    Fragment => Out "gl_FragDepth" | "gl_FragDepthEXT" FragDepth F32;
    Fragment => Out "gl_SampleMask" SampleMask I32;
    Fragment => Out "gl_FragStencilRefARB" FragStencilRef I32;

    Compute => In "gl_NumWorkGroups" NumWorkgroups VEC3U;
    Compute => In "gl_WorkGroupID" WorkgroupId VEC3U;
    Compute => In "gl_LocalInvocationID" LocalInvocationId VEC3U;
    Compute => In "gl_GlobalInvocationID" GlobalInvocationId VEC3U;
    Compute => In "gl_LocalInvocationIndex" LocalInvocationIndex U32;
    Compute => In "gl_NumSubgroups" NumSubgroups U32;
    Compute => In "gl_SubgroupID" SubgroupId U32;

    Vertex | Fragment => In "gl_ViewIndex" ViewIndex I32;
    _ => In "gl_DeviceIndex" DeviceIndex I32;
    _ => In "gl_SubgroupSize" SubgroupSize U32;
    _ => In "gl_SubgroupInvocationID" SubgroupInvocationId U32;
    _ => In "gl_SubgroupEqMask" SubgroupEqMask VEC4U;
    _ => In "gl_SubgroupGeMask" SubgroupGeMask VEC4U;
    _ => In "gl_SubgroupGtMask" SubgroupGtMask VEC4U;
    _ => In "gl_SubgroupLeMask" SubgroupLeMask VEC4U;
    _ => In "gl_SubgroupLtMask" SubgroupLtMask VEC4U;
}

/// The lanes of a builtin constant. The limits are the ones that glslang assumes.
pub fn builtin_constant(name: &str) -> Option<(Scalar, &'static [i32])> {
    if let Some(flag) = ray_constant(name) {
        return Some((Scalar::U32, flag));
    }
    let lanes: &[i32] = match name.strip_prefix("gl_")? {
        "MinProgramTexelOffset" => &[-8],
        "MaxImageSamples"
        | "MaxVertexImageUniforms"
        | "MaxVertexAtomicCounters"
        | "MaxVertexAtomicCounterBuffers"
        | "MaxGeometryImageUniforms"
        | "MaxTessControlImageUniforms"
        | "MaxTessEvaluationImageUniforms" => &[0],
        "MaxAtomicCounterBindings"
        | "MaxComputeAtomicCounterBuffers"
        | "MaxFragmentAtomicCounterBuffers"
        | "MaxCombinedAtomicCounterBuffers"
        | "MaxDualSourceDrawBuffersEXT" => &[1],
        "MaxSamples" | "MaxTransformFeedbackBuffers" => &[4],
        "MaxProgramTexelOffset" => &[7],
        "MaxClipDistances"
        | "MaxCullDistances"
        | "MaxCombinedClipAndCullDistances"
        | "MaxVaryingVectors"
        | "MaxImageUnits"
        | "MaxComputeImageUniforms"
        | "MaxFragmentImageUniforms"
        | "MaxCombinedImageUniforms"
        | "MaxComputeAtomicCounters"
        | "MaxFragmentAtomicCounters"
        | "MaxCombinedAtomicCounters"
        | "MaxCombinedImageUnitsAndFragmentOutputs"
        | "MaxCombinedShaderOutputResources" => &[8],
        "MaxFragmentInputVectors" => &[15],
        "MaxFragmentUniformVectors"
        | "MaxVertexOutputVectors"
        | "MaxComputeTextureImageUnits"
        | "MaxViewports" => &[16],
        "MaxVertexTextureImageUnits"
        | "MaxTextureImageUnits"
        | "MaxDrawBuffers"
        | "MaxPatchVertices" => &[32],
        "MaxVaryingComponents" => &[60],
        "MaxVertexAttribs"
        | "MaxVaryingFloats"
        | "MaxVertexOutputComponents"
        | "MaxTessGenLevel"
        | "MaxTransformFeedbackInterleavedComponents" => &[64],
        "MaxCombinedTextureImageUnits" => &[80],
        "MaxVertexUniformVectors" | "MaxFragmentInputComponents" => &[128],
        "MaxComputeUniformComponents" => &[1024],
        "MaxVertexUniformComponents" | "MaxFragmentUniformComponents" => &[4096],
        "MaxAtomicCounterBufferSize" => &[16384],
        "MaxComputeWorkGroupCount" => &[65535, 65535, 65535],
        "MaxComputeWorkGroupSize" => &[1024, 1024, 64],
        _ => return None,
    };
    Some((Scalar::I32, lanes))
}

fn ray_constant(name: &str) -> Option<&'static [i32]> {
    Some(match name.strip_prefix("gl_Ray")?.strip_suffix("EXT")? {
        "FlagsNone" | "QueryCommittedIntersectionNone" | "QueryCandidateIntersectionTriangle" => {
            &[0]
        }
        "FlagsOpaque" | "QueryCommittedIntersectionTriangle" | "QueryCandidateIntersectionAABB" => {
            &[1]
        }
        "FlagsNoOpaque" | "QueryCommittedIntersectionGenerated" => &[2],
        "FlagsTerminateOnFirstHit" => &[4],
        "FlagsSkipClosestHitShader" => &[8],
        "FlagsCullBackFacingTriangles" => &[16],
        "FlagsCullFrontFacingTriangles" => &[32],
        "FlagsCullOpaque" => &[64],
        "FlagsCullNoOpaque" => &[128],
        _ => return None,
    })
}

/// What Vulkan has in place of a name that only OpenGL has.
pub fn vulkan_replacement(name: &str) -> Option<&'static str> {
    Some(match name {
        "gl_VertexID" => "use `gl_VertexIndex`",
        "gl_InstanceID" => "use `gl_InstanceIndex`",
        "gl_FragColor" | "gl_FragData" => {
            "declare an output: `layout(location = 0) out vec4 color;`"
        }
        "gl_Vertex" | "gl_Normal" | "gl_Color" | "gl_TexCoord" | "gl_MultiTexCoord0" => {
            "declare an input with `layout(location = N) in`"
        }
        "gl_ModelViewMatrix"
        | "gl_ProjectionMatrix"
        | "gl_ModelViewProjectionMatrix"
        | "gl_NormalMatrix"
        | "gl_DepthRange"
        | "gl_NumSamples"
        | "ftransform" => "pass the value in a uniform block",
        "texture1D" | "texture2D" | "texture3D" | "textureCube" | "shadow2D" => "call `texture`",
        "texture2DLod" | "texture3DLod" | "textureCubeLod" => "call `textureLod`",
        "texture2DProj" | "shadow2DProj" => "call `textureProj`",
        _ => return None,
    })
}
