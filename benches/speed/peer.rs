//! naga 31, with the safety checks that we have on by default.

use naga::back::{hlsl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use shaderpass::Format;

pub fn read(format: Format, bytes: &[u8]) -> Option<naga::Module> {
    let options =
        naga::front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    match format {
        Format::Wgsl => naga::front::wgsl::parse_str(str::from_utf8(bytes).ok()?).ok(),
        Format::Spirv => naga::front::spv::parse_u8_slice(bytes, &options).ok(),
        _ => None,
    }
}

pub fn validate(module: &naga::Module) -> Option<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).ok()
}

pub fn spirv(module: &naga::Module, info: &ModuleInfo) -> Option<Vec<u32>> {
    let restrict = BoundsCheckPolicy::Restrict;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: restrict,
            buffer: restrict,
            image_load: restrict,
            ..Default::default()
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Polyfill,
        force_loop_bounding: true,
        ..Default::default()
    };
    spv::write_vec(module, info, &options, None).ok()
}

pub fn translate(module: &naga::Module) -> Option<Vec<u32>> {
    spirv(module, &validate(module)?)
}

pub fn translate_to_hlsl(module: &naga::Module) -> Option<String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        restrict_indexing: true,
        zero_initialize_workgroup_memory: true,
        force_loop_bounding: true,
        ..Default::default()
    };
    let (mut text, info) = (String::new(), validate(module)?);
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, &info, None).ok()?;
    Some(text)
}
