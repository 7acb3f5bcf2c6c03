//! Valid SPIR-V that naga refuses: the message gives the cause, and a command that cures it.

use std::process::Command;

use shaderpass::{Format, spirv};

use crate::checkers::{run, spirv_as, spirv_val, tool};

/// Checks a fragment shader whose body computes the vector `%result`.
fn check(cause: &str, [imports, decorations, globals, body]: [&str; 4]) {
    let text = format!(
        r#"OpCapability Shader
        {imports}
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %out
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %out Location 0
        {decorations}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4
        %zero = OpConstantNull %vec4
        %to_out = OpTypePointer Output %vec4
        %out = OpVariable %to_out Output
        {globals}
        %main = OpFunction %void None %signature
        %start = OpLabel
        {body}
        OpStore %out %result
        OpReturn
        OpFunctionEnd"#
    );
    let refused = spirv_as(text.as_bytes());
    let message = Format::Spirv.read("in.spv", &refused).unwrap_err().to_string();
    assert!(message.contains(cause) && message.contains("in.spv"), "{message}");
    let flags = message.split_once("`spirv-opt ").unwrap().1.split('`').next().unwrap();
    let mut cure = Command::new(tool("conda/bin/spirv-opt"));
    let cured = run(cure.args(flags.split(' ')).args(["-o", "-", "-"]), &refused).unwrap();
    let module = Format::Spirv.read("cured.spv", &cured).unwrap();
    assert_eq!(spirv_val(&spirv::write(&module).unwrap()), Ok(()));
}

#[test]
#[ignore = "needs the SPIR-V tools"]
fn a_combined_image_sampler() {
    let decorations = "OpDecorate %both DescriptorSet 0\nOpDecorate %both Binding 0";
    let globals = "%image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %sampled = OpTypeSampledImage %image
        %to_sampled = OpTypePointer UniformConstant %sampled
        %both = OpVariable %to_sampled UniformConstant
        %vec2 = OpTypeVector %float 2
        %corner = OpConstantNull %vec2";
    let body = "%loaded = OpLoad %sampled %both
        %result = OpImageSampleImplicitLod %vec4 %loaded %corner";
    check("a combined image sampler", ["", decorations, globals, body]);
}

#[test]
#[ignore = "needs the SPIR-V tools"]
fn a_computed_specialization_constant() {
    let globals = "%n = OpSpecConstant %int 2\n%square = OpSpecConstantOp %int IMul %n %n";
    let body = "%x = OpConvertSToF %float %square
        %result = OpVectorTimesScalar %vec4 %zero %x";
    check("computed from others", ["", "OpDecorate %n SpecId 0", globals, body]);
}

#[test]
#[ignore = "needs the SPIR-V tools"]
fn a_specialization_constant_that_sizes_an_array() {
    let globals = "%n = OpSpecConstant %int 2
        %array = OpTypeArray %vec4 %n
        %to_array = OpTypePointer Function %array";
    let body = "%local = OpVariable %to_array Function
        %all = OpLoad %array %local
        %result = OpCompositeExtract %vec4 %all 0";
    check("sizes an array", ["", "OpDecorate %n SpecId 0", globals, body]);
}

#[test]
#[ignore = "needs the SPIR-V tools"]
fn source_level_debug_information() {
    let imports = r#"OpExtension "SPV_KHR_non_semantic_info"
        %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.102""#;
    let globals = "%none = OpExtInst %void %debug DebugInfoNone";
    check("debug information", [imports, "", globals, "%result = OpFAdd %vec4 %zero %zero"]);
}
