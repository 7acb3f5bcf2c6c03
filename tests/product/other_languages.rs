//! Writing GLSL and MSL.

use shaderpass::prelude::*;
use shaderpass::{glsl, msl, wgsl};

use crate::assert_has;
use crate::sandbox::Sandbox;

const TEXTURED: &str = "
    var<immediate> tint: vec4f;
    @group(0) @binding(7) var<uniform> camera: mat4x4f;
    @group(1) @binding(0) var image: texture_2d<f32>;
    @group(1) @binding(1) var smoothly: sampler;
    @vertex fn place() -> @builtin(position) vec4f { return camera[0]; }
    @fragment fn main() -> @location(0) vec4f { return tint * textureSample(image, smoothly, tint.xy); }";

#[test]
fn the_extension_picks_the_stage_and_the_slots_are_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", TEXTURED);
    assert_has(
        sandbox.expect(0, "run a.wgsl -o a.vert").stderr,
        &["`camera` (0:7) to uniform block 0"],
    );
    assert_has(sandbox.read("a.vert"), &["#version 310 es", "gl_Position"]);
    assert_has(
        sandbox.expect(0, "run a.wgsl -o a.frag --glsl-version 300es").stderr,
        &[
            "`image` (1:0) with the sampler at 1:1 to texture unit 0, which is `",
            "the immediates to uniform block 1",
        ],
    );
    assert_has(sandbox.read("a.frag"), &["#version 300 es"]);
    assert_has(
        sandbox.expect(0, "run a.wgsl -o a.metal").stderr,
        &[
            "`smoothly` (1:1) to sampler 0",
            "the immediates to buffer 1",
            "`main` is `main_` in MSL",
        ],
    );
    assert_has(sandbox.read("a.metal"), &["[[buffer(1)]]", "[[sampler(0)]]"]);
}

#[test]
fn what_cannot_be_chosen_or_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", TEXTURED);
    assert_has(sandbox.expect(1, "run a.wgsl --to glsl").stderr, &["`place`, `main`"]);
    assert_has(sandbox.expect(1, "run a.wgsl -o a.comp").stderr, &["no compute entry point"]);
    assert_has(sandbox.expect(2, "run a.wgsl -o a.frag --glsl-version 100es").stderr, &["300es"]);
    assert_has(sandbox.expect(2, "run . --out-dir . --to glsl").stderr, &["among sources"]);
    sandbox.expect(0, "run a.wgsl --out-dir out --to glsl --entry main");
    assert_eq!(sandbox.files_in("out"), ["out/a.glsl"]);
}

#[test]
fn an_array_of_resources_is_one_argument_buffer_in_msl() {
    let source = include_str!("../extensions/binding_arrays.wgsl");
    let output = msl::write_with(&wgsl::read(source).unwrap(), &Default::default()).unwrap();
    assert_has(&output.text, &["maps [[buffer(0)]]", "samplers [[buffer(1)]]", "size2[8];"]);
    let slots: Vec<_> = output.slots.iter().map(ToString::to_string).collect();
    assert_eq!(slots[2], "bind `materials` (0:2) to buffer 2");
    assert_has(&slots[3], &["`materials[0]` to `materials[7]` to buffer 3"]);

    let open = wgsl::read(&source.replace("Material, 8", "Material")).unwrap();
    assert_has(msl::write(&open).unwrap_err().to_string(), &["of buffers of open length"]);
}

const TRICKY: &str = "
    struct Item { at: vec3f, weight: f32, @size(20) count: i32, total: atomic<i32> }
    @group(0) @binding(0) var<storage, read_write> items: array<Item>;
    @compute @workgroup_size(1) fn main() {
        var i = 0;
        loop {
            switch i { case 1: { continue; } default: { items[i].at *= items[0].at; } }
            continuing { let old = i; i++; break if old % items[0].count != 0 || old > 2; }
        }
        atomicAdd(&items[1].total, i - i32(arrayLength(&items)));
    }";

#[test]
fn the_forms_that_naga_gets_wrong_do_not_reach_it() {
    let module = wgsl::read(TRICKY).unwrap();
    let text = msl::write(&module).unwrap();
    assert_has(&text, &["is_done", "_mslBufferSizes", "metal::float3(_e"]);
    let text = glsl::write_with(&module, &Default::default()).unwrap().text;
    assert!(!text.contains('%') && text.contains("uint _group_0_binding_0_cs[]"), "{text}");
}

#[test]
fn those_lowerings_keep_results() {
    let steps = "simplify_for_naga, specialize_pointer_arguments, split_buffer_accesses, \
        address_buffers_by_byte, address_buffers_by_word";
    let pipeline =
        Pipeline::builder().pass(steps).verify(Verifier::new().strict(true)).build().unwrap();
    let report = pipeline.run(&mut wgsl::read(TRICKY).unwrap()).unwrap();
    assert!(report.passes()[0].changed && report.passes()[4].changed);
}
