//! What the HLSL writer promises its host. `tests/outside` has compilers judge the text.

use shaderpass::hlsl::{self, WriteOptions};
use shaderpass::prelude::*;
use shaderpass::wgsl;

/// The semantics of a struct, in order, each with its interpolation.
fn semantics<'a>(text: &'a str, name: &str) -> Vec<(bool, &'a str)> {
    let (_, rest) = text.split_once(&format!("struct {name} {{\n")).unwrap();
    let members = rest.lines().map_while(|line| line.split_once(" : "));
    members.map(|(member, semantic)| (member.contains("nointerpolation"), semantic)).collect()
}

#[test]
fn truncated_outputs_and_fragment_inputs_have_the_same_semantics_in_the_same_order() {
    let mut module =
        wgsl::read(include_str!("../cases/fragment_reads_some_locations.wgsl")).unwrap();
    let whole = hlsl::write(&module).unwrap();
    assert_ne!(semantics(&whole, "place_outputs"), semantics(&whole, "paint_inputs"));
    assert_eq!(semantics(&whole, "place_outputs"), semantics(&whole, "paint_all_inputs"));

    TruncateInterstageVariables::new().fragment("paint").run(&mut module).unwrap();
    let text = hlsl::write(&module).unwrap();
    let expected = [(false, "SV_Position;"), (false, "TEXCOORD1;"), (true, "TEXCOORD3;")];
    assert_eq!(semantics(&text, "place_outputs"), expected);
    assert_eq!(semantics(&text, "paint_inputs"), expected);
}

const STAGES: &str = "
    var<immediate> scale: f32;
    @group(2) @binding(0) var<storage, read_write> out: vec3u;
    @vertex fn line(@builtin(instance_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i) * scale); }
    @compute @workgroup_size(1) fn count(@builtin(num_workgroups) n: vec3u) { out = n; }";

fn buffers(options: &WriteOptions) -> [Option<String>; 3] {
    let it = hlsl::write_with(&wgsl::read(STAGES).unwrap(), options).unwrap().buffers;
    [it.immediates, it.workgroup_count, it.first_indices].map(|at| at.map(|at| at.to_string()))
}

#[test]
fn default_buffers_avoid_every_group_of_the_module_and_only_used_ones_are_reported() {
    let mut options = WriteOptions::default();
    assert_eq!(buffers(&options), ["3:0", "3:1", "3:2"].map(|at| Some(at.into())));
    options.entry = Some("line".into());
    options.first_indices = "0:5".parse().ok();
    assert_eq!(buffers(&options), [Some("3:0".into()), None, Some("0:5".into())]);
}

#[test]
fn a_buffer_at_a_taken_binding_is_an_error() {
    let mut options = WriteOptions::default();
    options.workgroup_count = "2:0".parse().ok();
    let error = hlsl::write_with(&wgsl::read(STAGES).unwrap(), &options).unwrap_err();
    assert!(
        error.message().ends_with("the workgroup count cannot be bound at 2:0, which is taken"),
        "{error}"
    );
}

#[test]
fn a_reserved_entry_point_gains_an_underscore_and_is_reported() {
    let output = hlsl::write_with(&wgsl::read(STAGES).unwrap(), &WriteOptions::default()).unwrap();
    let names: Vec<_> = output.entry_points.iter().map(|it| (&*it.name, &*it.hlsl_name)).collect();
    assert_eq!(names, [("line", "line_"), ("count", "count")]);
    assert!(output.text.contains(" line_(") && output.text.contains("void count("));
}

#[test]
fn each_safety_switch_removes_its_own_code() {
    let module = wgsl::read(
        "var<workgroup> w: array<u32, 4>;
        @compute @workgroup_size(1) fn main() { while w[w[0]] != 0u {} }",
    )
    .unwrap();
    let switches: [(fn(&mut WriteOptions), _); 3] = [
        (|it| it.clamp_indices = false, "min("),
        (|it| it.bound_loops = false, "loop_budget"),
        (|it| it.zero_workgroup_memory = false, "GroupSync"),
    ];
    for (turn_off, own) in switches {
        let mut options = WriteOptions::default();
        turn_off(&mut options);
        let text = hlsl::write_with(&module, &options).unwrap().text;
        for &(_, code) in &switches {
            assert_eq!(text.contains(code), code != own, "{text}");
        }
    }
}

#[test]
fn a_refusal_names_the_construct_and_shows_its_place() {
    let source = "@group(0) @binding(0) var frame: texture_external;
        @compute @workgroup_size(1) fn main() { _ = textureDimensions(frame); }";
    let error = hlsl::write(&wgsl::read_named("video.wgsl", source).unwrap()).unwrap_err();
    assert_eq!(error.message(), "the HLSL writer does not support external textures");
    assert!(error.to_string().contains("video.wgsl:1:"), "{error}");
}

#[test]
fn every_float_is_written_so_that_it_reads_back_the_same() {
    let edges = [0.0, -0.0, 0.1, 1e-7, 1e21, 16_777_216.0, f32::MAX, f32::MIN_POSITIVE, 1e-45];
    let spread = (0..200).map(|step: u32| f32::from_bits(step.wrapping_mul(0x9e37_79b9)));
    for value in edges.into_iter().chain(spread).filter(|value| value.is_finite()) {
        let mut module = Module::new();
        let function = module.add_function("f", Some(Type::F32));
        module.at_start(function).return_value(value);
        let text = hlsl::write(&module).unwrap();
        let digits = text.split_once("return ").unwrap().1.split_once("f;").unwrap().0;
        assert!(digits.contains(['.', 'e']), "{text}");
        assert_eq!(digits.parse::<f32>().unwrap().to_bits(), value.to_bits(), "{text}");
    }
}
