//! `--minify`.

use shaderpass::prelude::*;
use shaderpass::testing::random_module;
use shaderpass::wgsl;

use crate::assert_has;
use crate::sandbox::Sandbox;

/// The text, once `check` has accepted it and it has given the same results.
#[track_caller]
fn minified(module: &Module) -> String {
    let mut options = wgsl::WriteOptions::default();
    options.minify = true;
    let text = wgsl::write_with(module, &options).unwrap();
    wgsl::check("minified", &text).unwrap();
    Verifier::new().runs(4).compare(module, &wgsl::read(&text).unwrap()).unwrap();
    text
}

#[test]
fn only_what_the_host_knows_keeps_its_name() {
    let source = "
        struct Unused { nothing: f32 }
        struct Light { @size(32) color: vec4f, position: vec4f, }
        @id(3) override a: f32 = 0.50;
        @group(0) @binding(0) var<storage, read> light: Light;
        fn never_called() {}
        @fragment fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
            // A comment.
            return light.color * a + 1000000.0 * position - light.position * 2.0;
        }";
    assert_eq!(
        minified(&wgsl::read(source).unwrap()),
        "struct d{@size(32)a:b,b:b}@id(3)override a:f32=.5;@group(0)@binding(0)var<storage>c:d;\
        @fragment fn paint(@builtin(position)d:b)->@location(0)b{return c.a*a+1e6*d-c.b*2;}alias b=vec4f;"
    );
}

#[test]
fn a_number_keeps_its_type_where_nothing_else_gives_it() {
    let source = "@group(0) @binding(0) var<storage, read_write> out: array<vec2f, 4>;
        @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
            var half = 1.0;
            var all = 4294967295u;
            for (var n = 0u; n < i; n++) { half /= 2.0; all /= 2u; }
            out[i].x = half + select(1.0, 3.0, i == 1u) / 2.0 - -half + f32((1u << (i + 29u)) / 3u);
            out[i].y = f32(extractBits(7u, i, 1u)) + f32(all) * 1e-9 + 1.0 / (-0.0 * half - 1.0);
        }";
    assert_has(minified(&wgsl::read(source).unwrap()), &["=1.;", "select(1.,3.,", "1u<<", "(7u,"]);
}

#[test]
fn many_names_stay_apart() {
    let declarations: String = (0..70).map(|n| format!("var<private> g{n}: u32;")).collect();
    let sums: String = (0..70)
        .map(|n| format!("var l{n} = g{n} + out; if out > {n} {{ l{n}++; g{n} = l{n}; }}"))
        .collect();
    let total: String = (0..70).map(|n| format!("out = out * 3 + l{n} + g{n};")).collect();
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32; {declarations}
        @compute @workgroup_size(1) fn a() {{ {sums} {total} }}"
    );
    assert!(minified(&wgsl::read(&source).unwrap()).len() < source.len());
}

#[test]
fn random_modules_keep_their_results() {
    for seed in 0..4 {
        let mut module = random_module(seed);
        port_to_webgpu().build().unwrap().run(&mut module).unwrap();
        minified(&module);
    }
}

#[test]
fn the_flag_is_for_wgsl_alone() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.expect(0, "run scene.wgsl --minify --to wgsl").stdout.contains('\n'));
    assert_has(sandbox.expect(2, "run scene.wgsl --minify -o a.spv").stderr, &["--to wgsl"]);
}
