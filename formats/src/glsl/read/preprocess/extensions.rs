//! The extensions that we support, and the macros that are defined from the start.

use shaderpass_runtime::ir::Stage;

use super::{Preprocessor, Settings};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};

const SUPPORTED: &[&str] = &[
    // Of the preprocessor
    "GL_ARB_shading_language_include",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_GOOGLE_include_directive",
    // Part of a later version of GLSL or GLSL ES
    "GL_ARB_arrays_of_arrays",
    "GL_ARB_compute_shader",
    "GL_ARB_conservative_depth",
    "GL_ARB_cull_distance",
    "GL_ARB_derivative_control",
    "GL_ARB_draw_instanced",
    "GL_ARB_enhanced_layouts",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location",
    "GL_ARB_fragment_coord_conventions",
    "GL_ARB_gpu_shader5",
    "GL_ARB_gpu_shader_fp64",
    "GL_ARB_sample_shading",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_draw_parameters",
    "GL_ARB_shader_group_vote",
    "GL_ARB_shader_image_load_store",
    "GL_ARB_shader_image_size",
    "GL_ARB_shader_storage_buffer_object",
    "GL_ARB_shader_texture_image_samples",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_shading_language_packing",
    "GL_ARB_texture_cube_map_array",
    "GL_ARB_texture_gather",
    "GL_ARB_texture_multisample",
    "GL_ARB_texture_query_levels",
    "GL_ARB_texture_query_lod",
    "GL_ARB_uniform_buffer_object",
    "GL_ARB_vertex_attrib_64bit",
    "GL_EXT_blend_func_extended",
    "GL_EXT_clip_cull_distance",
    "GL_EXT_conservative_depth",
    "GL_EXT_frag_depth",
    "GL_EXT_gpu_shader5",
    "GL_EXT_shader_implicit_conversions",
    "GL_EXT_shader_integer_mix",
    "GL_EXT_shader_io_blocks",
    "GL_EXT_shader_non_constant_global_initializers",
    "GL_EXT_shader_texture_image_samples",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_texture_buffer",
    "GL_EXT_texture_cube_map_array",
    "GL_EXT_texture_query_lod",
    "GL_KHR_vulkan_glsl",
    "GL_OES_gpu_shader5",
    "GL_OES_sample_variables",
    "GL_OES_shader_image_atomic",
    "GL_OES_shader_io_blocks",
    "GL_OES_shader_multisample_interpolation",
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_OES_texture_buffer",
    "GL_OES_texture_cube_map_array",
    "GL_OES_texture_storage_multisample_2d_array",
    "GL_NV_shader_noperspective_interpolation",
    // Subgroups
    "GL_KHR_shader_subgroup_arithmetic",
    "GL_KHR_shader_subgroup_ballot",
    "GL_KHR_shader_subgroup_basic",
    "GL_KHR_shader_subgroup_clustered",
    "GL_KHR_shader_subgroup_quad",
    "GL_KHR_shader_subgroup_shuffle",
    "GL_KHR_shader_subgroup_shuffle_relative",
    "GL_KHR_shader_subgroup_vote",
    "GL_EXT_shader_subgroup_extended_types_float16",
    "GL_EXT_shader_subgroup_extended_types_int16",
    "GL_EXT_shader_subgroup_extended_types_int64",
    // Types. Those of 8 bits are refused where they are used.
    "GL_AMD_gpu_shader_half_float",
    "GL_AMD_gpu_shader_int16",
    "GL_ARB_gpu_shader_int64",
    "GL_EXT_shader_16bit_storage",
    "GL_EXT_shader_8bit_storage",
    "GL_EXT_shader_atomic_float",
    "GL_EXT_shader_atomic_int64",
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_EXT_shader_explicit_arithmetic_types_float16",
    "GL_EXT_shader_explicit_arithmetic_types_float32",
    "GL_EXT_shader_explicit_arithmetic_types_float64",
    "GL_EXT_shader_explicit_arithmetic_types_int16",
    "GL_EXT_shader_explicit_arithmetic_types_int32",
    "GL_EXT_shader_explicit_arithmetic_types_int64",
    "GL_EXT_shader_explicit_arithmetic_types_int8",
    "GL_EXT_shader_image_int64",
    // The rest
    "GL_ARB_shader_stencil_export",
    "GL_ARB_shader_viewport_layer_array",
    "GL_ARB_sparse_texture_clamp",
    "GL_EXT_control_flow_attributes",
    "GL_EXT_control_flow_attributes2",
    "GL_EXT_debug_printf",
    "GL_EXT_demote_to_helper_invocation",
    "GL_EXT_device_group",
    "GL_EXT_fragment_shader_barycentric",
    "GL_EXT_multiview",
    "GL_EXT_nonuniform_qualifier",
    "GL_EXT_null_initializer",
    "GL_EXT_ray_query",
    "GL_EXT_samplerless_texture_functions",
    "GL_EXT_scalar_block_layout",
    "GL_EXT_shader_image_load_formatted",
    "GL_EXT_terminate_invocation",
    "GL_EXT_texture_shadow_lod",
];

impl Settings {
    /// The value of a macro that the shader did not define. `__LINE__` and `__FILE__` are not here.
    pub(super) fn predefined(&self, name: &str) -> Option<i64> {
        let version = self.version.unwrap_or(460);
        let is_defined = match name {
            "__VERSION__" => return Some(version.into()),
            "VULKAN" => return Some(100),
            "GL_ES" => self.is_es,
            "GL_FRAGMENT_PRECISION_HIGH" => true,
            "GL_core_profile" => !self.is_es && version >= 150,
            "GL_compatibility_profile" => self.is_compatibility,
            "GL_VERTEX_SHADER" => self.stage == Some(Stage::Vertex),
            "GL_FRAGMENT_SHADER" => self.stage == Some(Stage::Fragment),
            "GL_COMPUTE_SHADER" => self.stage == Some(Stage::Compute),
            _ if name.starts_with("GL_ARB_") && self.is_es => false,
            _ if name.starts_with("GL_OES_") && !self.is_es => false,
            _ => SUPPORTED.contains(&name),
        };
        is_defined.then_some(1)
    }
}

impl Preprocessor<'_> {
    pub(super) fn extension(&mut self, span: Span) -> Result<()> {
        let line = self.rest_of_line()?;
        let words: Vec<_> = line.iter().map(|token| token.spelling(&self.names)).collect();
        let [name, ":", behaviour @ ("require" | "enable" | "warn" | "disable")] = words[..] else {
            let behaviours = "`require`, `enable`, `warn` or `disable`";
            refuse!(span, "expected the name of an extension, a colon, and {behaviours}");
        };
        if SUPPORTED.contains(&name)
            || behaviour == "disable"
            || (name, behaviour) == ("all", "warn")
        {
            return Ok(());
        }
        let fault = Fault::new(line[0].span, format!("the extension `{name}` is not supported"));
        if behaviour == "require" {
            return Err(fault);
        }
        // The specification has the shader go on. Whatever it uses of the extension is refused.
        self.warnings.push(fault);
        self.lacking.insert(line[0].name, line[0].span);
        Ok(())
    }
}
