//! Reading WGSL, GLSL and SPIR-V, and the way to and from naga.

use shaderpass::prelude::*;
use shaderpass::{Format, glsl, spirv, wgsl};
use shaderpass_formats::naga31;

use crate::{assert_has, ir};

#[test]
fn what_is_left_out_is_refused_by_name() {
    for (source, name) in [
        (
            "enable wgpu_mesh_shader; var<task_payload> p: u32;
            @task @payload(p) @workgroup_size(1) fn main() -> @builtin(mesh_task_size) vec3u { return vec3u(1); }",
            "mesh shaders: `main` is a Task entry point",
        ),
        ("enable wgpu_ray_tracing_pipeline; @ray_generation fn main() {}", "ray-tracing pipelines"),
        ("enable wgpu_cooperative_matrix; fn f() { var m: coop_mat8x8<f32, A>; }", "cooperative matrices"),
    ] {
        assert_has(wgsl::read_named("new.wgsl", source).unwrap_err(), &[&format!("shaderpass does not support {name}"), "new.wgsl"]);
    }
}

#[test]
fn every_extension_survives_wgsl_and_an_export() {
    let files = std::fs::read_dir("tests/extensions").unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> =
        files.filter(|path| Format::from_path(path) == Some(Format::Wgsl)).collect();
    assert!(sources.len() >= 6);
    for path in sources {
        let module = wgsl::read(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let builtins = |module: &Module| {
            module.find_all::<BuiltinCall>().iter().map(|call| call.function).collect::<Vec<_>>()
        };
        let text = wgsl::write(&module).unwrap();
        assert_eq!(wgsl::write(&wgsl::read(&text).unwrap()).unwrap(), text, "{}", path.display());
        let exported = naga31::import(&naga31::export(&module).unwrap()).unwrap();
        assert_eq!(builtins(&exported), builtins(&module), "{}", path.display());
    }
}

#[test]
fn enable_subgroups_follows_the_source_unless_told() {
    let body = "fn f(x: u32) -> u32 { return subgroupAdd(x); }";
    let has_line = |source: &str, wanted| {
        let mut options = wgsl::WriteOptions::default();
        options.enable_subgroups = wanted;
        wgsl::write_with(&wgsl::read(source).unwrap(), &options)
            .unwrap()
            .starts_with("enable subgroups;")
    };
    let for_browsers = format!("/* enable /* f16; */ */ enable subgroups; {body}");
    assert_eq!(
        [None, Some(true), Some(false)].map(|wanted| has_line(body, wanted)),
        [false, true, false]
    );
    assert_eq!(
        [None, Some(true), Some(false)].map(|wanted| has_line(&for_browsers, wanted)),
        [true, true, false]
    );
}

#[test]
fn a_byte_order_mark_is_skipped() {
    assert_eq!(wgsl::read("\u{feff}fn f() {}").unwrap().functions().len(), 1);
    assert_eq!(
        glsl::read("\u{feff}#version 450\nvoid main() {}", Stage::Fragment)
            .unwrap()
            .entry_points()
            .len(),
        1
    );
}

#[test]
fn a_glsl_barrier_asks_for_no_extension() {
    let module = glsl::read(
        "#version 450\nlayout(local_size_x = 2) in; void main() { barrier(); }",
        Stage::Compute,
    )
    .unwrap();
    let barriers: Vec<_> =
        module.find_all::<BuiltinCall>().iter().map(|call| call.function).collect();
    assert_eq!(barriers, [BuiltinFn::StorageBarrier, BuiltinFn::WorkgroupBarrier]);
}

#[test]
fn spirv_is_read_without_flipping_y() {
    use naga::back::spv;
    let source = "@vertex fn main(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }";
    let theirs = naga::front::wgsl::parse_str(source).unwrap();
    let info = naga::valid::Validator::new(Default::default(), Default::default())
        .validate(&theirs)
        .unwrap();
    let words = spv::write_vec(
        &theirs,
        &info,
        &spv::Options { flags: spv::WriterFlags::empty(), ..Default::default() },
        None,
    )
    .unwrap();
    let module =
        spirv::read(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    assert_eq!(module.function_name(module.entry_points()[0]), "main");
    assert_eq!(module.find_all::<Unary>(), []);
}

#[test]
fn a_value_that_a_continue_skips_goes_through_a_variable() {
    let source = "fn g() -> bool { return true; }
        fn f(c: bool) { loop { if c { continue; } let late = g(); continuing { break if late; } } }";
    assert_has(
        wgsl::write(&wgsl::read(source).unwrap()).unwrap(),
        &["var v: bool;\n    loop {", "v = late;", "break if v;"],
    );
}

#[test]
fn a_long_sum_does_not_overflow_the_stack() {
    let source = format!("fn f(x: f32) -> f32 {{ return x{}; }}", " + x".repeat(5000));
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(move || wgsl::write(&wgsl::read(&source)?));
    assert_eq!(thread.unwrap().join().unwrap().unwrap().matches('+').count(), 5000);
}

#[test]
fn lowered_io_cannot_be_exported() {
    let error = naga31::export(&ir("@location(0) %x: ptr<input, f32> = var")).unwrap_err();
    assert_has(error, &["ShaderIoVariables", "`shader_io_spirv`"]);
}

#[test]
fn an_export_keeps_a_division_by_a_constant_zero() {
    let module = ir("fn f(%x: vec2u) -> vec2u {\n%1: vec2u = div %x, vec2u(1u, 0u)\nreturn %1\n}");
    assert_eq!(naga31::export(&module).unwrap().functions.len(), 1);
}

#[test]
fn faults_of_the_glsl_preprocessor_are_told_in_words() {
    for (line, expected) in [
        ("int /* é */\u{a0}x; // é", ["U+00A0 only in a comment", ":2:12"]),
        ("#include \"common.h\"", ["cannot include `common.h`", "`ReadOptions::includes`"]),
        ("#import common", ["no directive `#import`", ":2:2"]),
        ("#error unfinished", ["reached an `#error`", "unfinished"]),
    ] {
        let text = format!("#version 450\n{line}\nvoid main() {{}}");
        assert_has(glsl::read(&text, Stage::Fragment).unwrap_err().to_string(), &expected);
    }
}
