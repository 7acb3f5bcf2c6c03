//! What each pass makes a shader compute, in the interpreter.

use shaderpass::eval::Inputs;
use shaderpass::pipeline::Report;
use shaderpass::prelude::*;
use shaderpass::wgsl;

const COLOR: Io = Io::location(0);

/// Verifies each pass that does not declare `changes_behavior`.
fn run(passes: &str, source: &str) -> (Module, Report) {
    let mut module = wgsl::read(source).unwrap();
    let pipeline = Pipeline::builder().pass(passes).verify(Verifier::new()).build().unwrap();
    let report = pipeline.run(&mut module).unwrap();
    (module, report)
}

#[track_caller]
fn assert_writes(module: &Module, parts: &[&str]) {
    let text = wgsl::write(module).unwrap();
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

const PASS_THROUGH: &str = "
    struct Varyings { @builtin(position) at: vec4f, @location(0) color: vec4f }
    @vertex fn place(@location(0) x: vec4f) -> Varyings { return Varyings(x, x / x); }
    @fragment fn paint(in: Varyings) -> @location(0) vec4f { return in.color; }";

#[test]
fn demote_f16_takes_arithmetic_and_variables_of_the_chosen_functions() {
    let source = "
        fn bump(p: ptr<function, f32>) { *p += 1.0; }
        fn rough(x: f32) -> f32 { var sum = x * x; bump(&sum); return sum + x; }
        fn exact(x: f32) -> f32 { var sum = x * x; bump(&sum); return sum + x; }";
    let (module, _) = run("demote_f16(functions=[rough])", source);
    assert_writes(&module, &["var sum = f16(x) * f16(x);", "var sum = x * x;"]);
    let of = |name| Inputs::new().input(COLOR, [101.0]).run(&module, name).unwrap().output(COLOR);
    assert_eq!((of("rough"), of("exact")), (Some(vec![10304.0]), Some(vec![10303.0])));
}

#[test]
fn alpha_test_discards_below_the_override() {
    let (module, _) = run("alpha_test", PASS_THROUGH);
    let is_discarded = |inputs: Inputs| {
        inputs.input(COLOR, [1.0, 1.0, 1.0, 0.4]).run(&module, "paint").unwrap().is_discarded()
    };
    assert!(is_discarded(Inputs::new()));
    assert!(!is_discarded(Inputs::new().set_override("alpha_cutoff", 0.25)));
}

#[test]
fn dual_source_adds_the_alpha_to_a_single_colour() {
    let (module, _) = run("dual_source", PASS_THROUGH);
    assert_writes(&module, &["@blend_src(0) color: vec4f", "@blend_src(1) blend: vec4f", ".wwww)"]);
    assert!(!run("dual_source", &wgsl::write(&module).unwrap()).1.changed());
}

#[test]
fn peephole_fuses_vectors_with_scalars_and_keeps_shared_products() {
    let source = "
        fn fused(v: vec3f, s: f32) -> vec3f { return v + s * v; }
        fn shared_product(x: f32) -> f32 { let p = x * x; return p + x - p; }
        fn integer(x: i32) -> i32 { return x * x + x; }
        fn square(x: vec2f) -> vec2f { return pow(x, vec2f(2.0)); }";
    let (module, _) = run("peephole", source);
    assert_writes(&module, &["fma(vec3f(s), v, v)", "p + x - p", "x * x + x", "return x * x;"]);
}

#[test]
fn lint_derivatives_warns_only_where_a_neighbour_may_be_missing() {
    let source = "diagnostic(off, derivative_uniformity);
        @group(0) @binding(0) var<uniform> everywhere: u32;
        @fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
            if everywhere == 1u { return dpdx(x); }
            if x > 0.0 { return fwidth(x); }
            return x;
        }";
    let (_, report) = run("lint_derivatives", source);
    let found: Vec<_> = report.warnings().map(|it| (it.text(), it.place().unwrap().line)).collect();
    assert_eq!(found, [("`fwidth` in non-uniform control flow", 5)]);
}

#[test]
fn inject_tonemap_maps_the_fragment_and_not_the_varying() {
    let (module, _) = run("inject_tonemap", PASS_THROUGH);
    let inputs = Inputs::new().input(COLOR, [0.0, 1.0, 100.0, 0.5]);
    let color = inputs.run(&module, "paint").unwrap().output(COLOR).unwrap();
    assert_eq!([color[0], color[2], color[3]], [0.0, 1.0, 0.5]);
    assert!((color[1] - 2.54 / 3.16).abs() < 1e-6, "{color:?}");
    assert_eq!(module.calls_to(module.find_function("tonemap").unwrap()).len(), 1);
}

const TWO_TEXTURES: &str = "
    @group(0) @binding(0) var albedo: texture_2d<f32>;
    @group(0) @binding(1) var glow: texture_2d<f32>;
    @group(0) @binding(2) var linear: sampler;
    fn first(t: texture_2d<f32>) -> vec4f { return textureLoad(t, vec2i(1, 2), 3); }
    @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
        _ = glow;
        let size = f32(textureDimensions(glow).x);
        return textureSample(albedo, linear, uv, vec2i(4, 5)) + first(glow) * size;
    }";

#[test]
fn bindless_looks_textures_up_in_one_array() {
    let (module, _) = run("bindless", TWO_TEXTURES);
    let calls = ["textureSample(heap[texture_ids[0].x], linear, uv", "Load(heap[texture_ids[1].x]"];
    assert_writes(&module, &calls);
    assert_eq!(module.globals().len(), 3);
}

#[test]
fn bindless_can_pass_layers_instead() {
    let (module, _) = run("bindless(layers=true)", TWO_TEXTURES);
    let sample = "textureSample(heap, linear, uv, texture_ids[0].x, vec2i(4, 5))";
    assert_writes(&module, &[sample, "vec2i(1, 2), texture_ids[1].x, 3", "Dimensions(heap)"]);
}
