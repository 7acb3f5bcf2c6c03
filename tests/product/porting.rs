//! `port_to_webgpu`, part by part.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{glsl, wgsl};

use crate::assert_has;
use crate::sandbox::Sandbox;

const COLOR: &str = "layout(location = 0) out vec4 color;";

fn read(stage: Stage, text: &str) -> Module {
    glsl::read_named("a.glsl", &format!("#version 460\n{text}"), stage).unwrap()
}

/// WGSL that `check` accepts, and the changes and the warnings, a line for each.
#[track_caller]
fn ported(stage: Stage, text: &str) -> (String, String) {
    let mut module = read(stage, text);
    let pipeline = port_to_webgpu().verify(Verifier::new().runs(4)).build().unwrap();
    let report = pipeline.run(&mut module).unwrap();
    let text = wgsl::write(&module).unwrap();
    wgsl::check("ported", &text).unwrap();
    let changes = BindingChange::all(&report).into_iter().map(|change| change.to_string());
    let said = changes.chain(report.warnings().map(|warning| warning.text().to_owned()));
    (text, said.map(|line| line + "\n").collect())
}

#[test]
fn two_stages_that_are_ported_apart_agree() {
    let shared = "layout(push_constant) uniform Push { float gains[2]; } push;
        layout(binding = 1) uniform sampler2D height;";
    let (vertex, of_vertex) = ported(
        Stage::Vertex,
        &format!(
            "{shared} layout(binding = 2) uniform View {{ mat4 matrix; }};
            void main() {{ gl_Position = matrix * textureLod(height, vec2(push.gains[1]), 0); }}"
        ),
    );
    let (fragment, of_fragment) = ported(
        Stage::Fragment,
        &format!(
            "{shared} {COLOR} void main() {{ color = texture(height, vec2(push.gains[0])); }}"
        ),
    );
    assert_eq!(of_vertex, of_fragment);
    assert_has(
        of_vertex,
        &["at 0:33, bind a sampler: `height_sampler`, which was at 0:1", "at 0:999"],
    );
    for text in [vertex, fragment] {
        assert_has(text, &["@binding(33) var height_sampler", "@binding(999) var<uniform> push"]);
    }
}

#[test]
fn the_depth_of_a_texture_is_bound_apart_from_its_colour() {
    let (text, changes) = ported(
        Stage::Fragment,
        &format!(
            "layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform sampler plain;
            layout(binding = 2) uniform samplerShadow comparing; {COLOR}
            void main() {{
                color = texture(sampler2D(map, plain), vec2(0.5))
                    * texture(sampler2DShadow(map, comparing), vec3(0.5));
            }}"
        ),
    );
    assert_has(&text, &["@binding(0) var map: texture_2d<f32>", "texture_depth_2d"]);
    assert_has(changes, &["at 0:64, bind one more view"]);
}

#[test]
fn an_array_of_resources_becomes_a_switch() {
    let source = format!(
        "layout(binding = 3) uniform Tint {{ vec4 value; }} tints[3]; {COLOR}
        layout(location = 0) flat in int which;
        void main() {{ color = tints[which].value + tints[0].value; }}"
    );
    let (text, changes) = ported(Stage::Fragment, &source);
    assert_has(changes, &["at 0:131, bind one resource: `tints_2`, which was element 2 at 0:3"]);
    let module = wgsl::read(&text).unwrap();
    for (which, expected) in [(0, 2.0), (1, 11.0), (2, 101.0), (7, 101.0)] {
        let mut inputs = Inputs::new().input(Io::location(0), [which]);
        for (binding, value) in [(3, 1), (67, 10), (131, 100)] {
            inputs = inputs.buffer(Binding { group: 0, binding }, [value]);
        }
        assert_eq!(
            inputs.run(&module, "main").unwrap().output(Io::location(0)).unwrap()[0],
            expected
        );
    }
}

#[test]
fn what_vulkan_alone_has_is_replaced_or_dropped_aloud() {
    let (text, said) = ported(
        Stage::Vertex,
        "layout(binding = 0) buffer Points { vec4 points[]; };
        layout(constant_id = 4) const int COUNT = 2;
        layout(binding = 1) uniform Lights { vec4 lights[COUNT]; };
        void main() {
            precise vec4 sum = points[gl_VertexIndex - gl_BaseVertex] + lights[1];
            gl_Position = sum;
            gl_PointSize = 4.0;
        }",
    );
    assert_has(text, &["var<storage, read>", "first_indices.x", "array<vec4f, 2>"]);
    assert_has(said, &["at 0:998", "as read-only", "point size", "`precise`", "frozen at 2"]);

    let (text, said) = ported(
        Stage::Fragment,
        &format!(
            "layout(input_attachment_index = 0, binding = 0) uniform subpassInput below; {COLOR}
            void main() {{ color = subpassLoad(below); if (color.a > 0.5) color = dFdx(color); }}"
        ),
    );
    assert_has(text, &["textureLoad(below, pixel, 0)", "diagnostic(off, derivative_uniformity);"]);
    assert_has(said, &["the attachment as a texture"]);
}

#[test]
fn those_that_return_before_a_barrier_go_on_without_writing() {
    let (text, _) = ported(
        Stage::Compute,
        "layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint count; uint words[4]; };
        shared uint tile[4];
        void main() {
            uint i = gl_LocalInvocationIndex;
            if (i >= 3) return;
            tile[i] = atomicAdd(count, 1) + 1;
            barrier();
            words[i] = tile[i + 1];
        }",
    );
    let (module, first) = (wgsl::read(&text).unwrap(), Binding { group: 0, binding: 0 });
    let outputs = Inputs::new().buffer(first, [0, 9, 9, 9, 9]).run(&module, "main").unwrap();
    assert_eq!(outputs.buffer(first).unwrap(), [3.0, 2.0, 3.0, 0.0, 9.0]);
}

#[test]
fn what_webgpu_cannot_do_is_named_with_its_line() {
    for (stage, line, what) in [
        (
            Stage::Fragment,
            format!("{COLOR} void main() {{ color = gl_PointCoord.xyxy; }}"),
            "point_coord",
        ),
        (
            Stage::Compute,
            "layout(binding = 0) buffer B { double x; }; void main() { x++; }".into(),
            "`f64`",
        ),
        (
            Stage::Vertex,
            "layout(binding = 0) buffer B { int x; }; void main() { x++; }".into(),
            "a vertex stage can write",
        ),
        (
            Stage::Compute,
            "void main() { for (uint i = 0; i < gl_LocalInvocationIndex; i++) barrier(); }".into(),
            "uniform control flow",
        ),
        (
            Stage::Compute,
            "layout(binding = 0) buffer B { int x; } all[]; void main() { all[all[0].x].x++; }"
                .into(),
            "left open",
        ),
    ] {
        let error = port_to_webgpu().build().unwrap().run(&mut read(stage, &line)).unwrap_err();
        assert_has(error, &[what, "a.glsl:2:"]);
    }
}

#[test]
fn immediates_keep_their_bytes_and_never_take_a_binding_that_is_in_use() {
    let source = "var<immediate> tint: vec2f; @group(0) @binding(1) var<uniform> other: f32;
        @fragment fn paint() -> @location(0) vec2f { return tint; }";
    let (mut module, at) = (wgsl::read(source).unwrap(), Binding { group: 0, binding: 1 });
    assert_has(ImmediatesToUniform::new().at(at).run(&mut module).unwrap_err(), &["0:1", "taken"]);
    let to = ImmediatesToUniform::new().run(&mut module).unwrap()[0].to;
    let outputs = Inputs::new().buffer(to, [0.25, 4.0]).run(&module, "paint").unwrap();
    assert_eq!(outputs.output(Io::location(0)), Some(vec![0.25, 4.0]));
}

#[test]
fn the_command_line_prints_and_saves_the_changes_and_can_flip_y() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.vert",
        "#version 450\nlayout(push_constant) uniform Push { vec4 at; }; void main() { gl_Position = at; }",
    );
    let outcome =
        sandbox.expect(0, "run a.vert -p port_to_webgpu --flip-y --to wgsl --results r.json");
    assert_has(outcome.stderr, &["at 0:999, bind a uniform buffer"]);
    assert_has(outcome.stdout, &["vec4f(1.0, -1.0, 1.0, 1.0)"]);
    assert_has(sandbox.read("r.json"), &[r#""to": "0:999""#]);
}
