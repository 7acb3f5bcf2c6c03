//! The judge must find each kind of fault. Each is planted by an edit of a shader's GLSL.

use std::path::Path;

use super::{Host, Verdict, compare, compare_interfaces, compare_with};
use crate::checkers::{glslang_text, spirv_opt_fully};
use crate::shaders::check_all;

/// A text, what replaces it, and a part of the error.
type Fault = (&'static str, &'static str, &'static str);

fn check_faults(stage: &str, text: &str, faults: &[Fault]) {
    let original = glslang_text(stage, text).unwrap();
    assert_eq!(compare(&original, &spirv_opt_fully(&original).unwrap()), Ok(Verdict::Same));
    check_all(
        faults,
        |(_, wrong, _)| Path::new(wrong),
        |(right, wrong, expected)| {
            assert!(text.contains(right), "{right}");
            match compare(&original, &glslang_text(stage, &text.replace(right, wrong))?) {
                Err(error) if error.contains(expected) => Ok(()),
                outcome => Err(format!("{outcome:?}")),
            }
        },
    );
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn faults_in_a_compute_shader_are_found() {
    let text = "#version 450
        layout(local_size_x = 2) in;
        layout(binding = 0, std430) buffer Out { uint count; float values[]; };
        layout(binding = 1, row_major) uniform In { mat2 turn; };
        layout(binding = 2, rgba8) uniform image2D picture;
        layout(push_constant) uniform Pushed { layout(offset = 4) float scale; };
        void main() {
            atomicAdd(count, 1);
            values[gl_GlobalInvocationID.x] = turn[0][1] * scale;
            imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(0.5));
        }";
    check_faults(
        "comp",
        text,
        &[
            ("binding = 1", "binding = 3", "lacks Buffer"),
            ("std430", "std140", "lacks Scalar"),
            ("offset = 4", "offset = 8", "lacks Scalar { place: PushConstants, offset: 4"),
            ("local_size_x = 2", "local_size_x = 1", "lacks WorkgroupSize"),
            ("row_major", "column_major", "byte 4 of set 0, binding 0"),
            ("count, 1", "count, 2", "byte 0 of set 0, binding 0"),
            ("vec4(0.5)", "vec4(0.6)", "of set 0, binding 2"),
        ],
    );
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn faults_in_a_fragment_shader_are_found() {
    let text = "#version 450
        layout(binding = 0) uniform sampler2DArray layers;
        layout(binding = 1) uniform sampler2DShadow shadow;
        layout(binding = 2, input_attachment_index = 0) uniform subpassInput earlier;
        layout(binding = 3) uniform samplerBuffer texels;
        layout(binding = 4) uniform sampler2DMS samples;
        layout(location = 0, component = 1) centroid in vec3 uv;
        layout(location = 0) out vec4 color;
        layout(location = 2) out uint id;
        void main() {
            if (gl_FragCoord.x < 1) discard;
            color = texture(layers, uv) + texture(shadow, uv) + subpassLoad(earlier).rgba;
            color += texelFetch(texels, 5) + texelFetch(samples, ivec2(1), 0).xyzw;
            id = 9;
            gl_FragDepth = uv.x;
        }";
    check_faults(
        "frag",
        text,
        &[
            ("component = 1", "component = 0", "lacks Input"),
            ("centroid", "", "[Centroid]"),
            ("location = 2", "location = 1", "lacks Output"),
            ("discard", "{}", "16 pixels"),
            ("layers, uv", "layers, vec3(uv.xy, floor(uv.z))", "location 0"),
            ("shadow, uv", "shadow, vec3(uv.xy, 0.5)", "location 0"),
            (".rgba", ".bgra", "location 0"),
            ("texels, 5", "texels, 6", "location 0"),
            (".xyzw", ".wzyx", "location 0"),
            ("id = 9", "id = 8", "location 2"),
            ("= uv.x;", "= uv.y;", "the depths"),
        ],
    );
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn faults_in_a_vertex_shader_are_found() {
    let text = "#version 450
        layout(location = 0) in mat4 model;
        layout(location = 4) in vec4 point;
        layout(location = 0) out Block { vec2 uv; int id; } block;
        invariant gl_Position;
        void main() {
            gl_Position = model * point;
            block.uv = point.xy;
            block.id = gl_InstanceIndex;
        }";
    check_faults(
        "vert",
        text,
        &[
            ("location = 4", "location = 5", "lacks Input"),
            ("invariant gl_Position;", "", "lacks Invariant"),
            ("model * point", "point * model", "byte 0 of the outputs"),
            ("point.xy", "point.xz", "byte 80 of the outputs"),
            ("gl_InstanceIndex", "0", "byte 96 of the outputs"),
        ],
    );
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn a_frozen_constant_is_found_once_the_host_sets_it() {
    let [original, frozen] = ["layout(constant_id = 70000)", ""].map(|layout| {
        let text = format!(
            "#version 450\n{layout} const uint N = 3;
            layout(binding = 0) buffer Out {{ uint word; }};
            void main() {{ word = N; }}"
        );
        glslang_text("comp", &text).unwrap()
    });
    assert_eq!(compare(&original, &frozen), Ok(Verdict::Same));
    let host = Host { constants: vec![(70000, 5)], ..Host::default() };
    let error = compare_with(&original, &frozen, &host).unwrap_err();
    assert!(error.ends_with("holds 3 where the original has 5"), "{error}");
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn invalid_words_are_found() {
    let original = glslang_text("comp", "#version 450\nvoid main() {}").unwrap();
    assert_eq!(compare_interfaces(&original, &original), Ok(()));
    let error = compare_interfaces(&original, &original[..original.len() - 1]).unwrap_err();
    assert!(error.starts_with("ours is invalid"), "{error}");
}
