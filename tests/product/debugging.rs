//! `debugPrintf`, `check_nan`, `count_coverage`, and their decoders.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Format, hlsl, wgsl};

use crate::assert_has;
use crate::sandbox::Sandbox;

fn compute(body: &str) -> Module {
    let source = format!(
        "enable wgpu_debug_printf, f16; @compute @workgroup_size(4)
        fn main(@builtin(local_invocation_index) i: u32) {{\n{body} }}"
    );
    wgsl::read_named("a.wgsl", &source).unwrap()
}

fn printed(module: &Module) -> Vec<String> {
    Inputs::new().run(module, "main").unwrap().messages()
}

/// What a run leaves in a zeroed buffer.
fn buffer_after(module: &Module, entry: &str, at: Option<Binding>, size: usize) -> Vec<u8> {
    let outputs = Inputs::new().bytes(at, vec![0; size]).run(module, entry).unwrap();
    outputs.bytes(at.unwrap()).unwrap().to_vec()
}

#[test]
fn formats_are_those_of_c_with_vectors_both_in_the_interpreter_and_through_a_buffer() {
    for (call, expected) in [
        (r#""%d %i %u %x %X %o 100%%", -3, 4, 5u, 255u, 255u, 8u"#, "-3 4 5 ff FF 10 100%"),
        (
            r#""%f %.1f %e %G %g %g", 1.5, -0.25h, 1234.5, 1e-10, 0.5, 100000.0"#,
            "1.500000 -0.2 1.234500e+03 1E-10 0.5 100000",
        ),
        (
            r#""[%5d] [%-5d] [%05d] [%+.3d] %a", 42, 42, -42, 7, 3.0"#,
            "[   42] [42   ] [-0042] [+007] 0x1.8p+1",
        ),
        (r#""%1.1v3f | %v2u", vec3f(1, 2, 3), vec2(true, false)"#, "1.0, 2.0, 3.0 | 1, 0"),
        (r#""%lu %ld %x", 5000000000lu, -5000000000li, 1.0"#, "5000000000 -5000000000 3f800000"),
        (r#""%s %d %d \"\t\\\q", 1"#, "%s 1 %d \"\t\\\\q"),
    ] {
        let mut module = compute(&format!("if i == 0u {{ debugPrintf({call}); }}"));
        assert_eq!(printed(&module), [expected]);
        let sites = PrintfToBuffer::new().run(&mut module).unwrap();
        let printout = sites.decode(&buffer_after(&module, "main", sites.binding, 256)).unwrap();
        assert_eq!(printout.messages[0].0, expected);
    }
}

#[test]
fn a_message_survives_each_format_and_optimizing() {
    let mut module = compute(r#"debugPrintf("\"); } // é\n%u", i * 2u);"#);
    let expected = printed(&module);
    optimize().build().unwrap().run(&mut module).unwrap();
    for format in [Format::Wgsl, Format::Spirv, Format::Ir] {
        assert_eq!(
            printed(&format.read("again", &format.write(&module).unwrap()).unwrap()),
            expected
        );
    }
    assert_has(hlsl::write(&module).unwrap_err(), &["a.wgsl:3", "`printf_to_buffer`"]);
    assert_has(Format::Msl.write(&module).unwrap_err(), &["a.wgsl:3", "`printf_to_buffer`"]);
    let other = compute(r#"debugPrintf("\"); } // é\n%u", i * 3u);"#);
    assert!(Verifier::new().compare(&module, &other).is_err());
}

#[test]
fn a_bad_call_is_an_error_at_its_place() {
    for (call, cause) in
        [(r#""%f", mat2x2f()"#, "only scalars and vectors"), (r#""open"#, "does not end")]
    {
        let source = format!("fn f() {{\ndebugPrintf({call}); }}");
        assert_has(wgsl::read(&source).unwrap_err(), &[":2:", cause]);
    }
    let source = "fn f() { debugPrintf(\"x\"); }";
    assert_has(wgsl::check("a.wgsl", source).unwrap_err(), &["`debugPrintf`", "wgpu"]);
}

const BOTH_STAGES: &str = "fn ratio(x: f32) -> f32 {
        debugPrintf(\"%f\", x);
        return x / x;
    }
    @vertex fn place(@location(0) x: f32) -> @builtin(position) vec4f { return vec4f(ratio(x)); }
    @fragment fn paint(@location(0) x: f32) -> @location(0) f32 { return ratio(x) * 2.0; }";

#[test]
fn a_helper_of_both_stages_is_instrumented_for_the_fragment_stage_alone() {
    let mut module = wgsl::read(BOTH_STAGES).unwrap();
    let pipeline: Pipeline = "check_nan, count_coverage, printf_to_buffer".parse().unwrap();
    let report = pipeline.run(&mut module).unwrap();
    wgsl::check("instrumented", &wgsl::write(&module).unwrap()).unwrap();
    assert_eq!(
        report.remarks().filter(|it| it.text().contains("a vertex stage cannot")).count(),
        3
    );
    let sites = report.result::<CheckNan>().unwrap();
    let first = sites.decode(&buffer_after(&module, "paint", sites.binding, 8)).unwrap().unwrap();
    assert_eq!(first.to_string(), "the `div` in `ratio` at <wgsl>:3:16");
}

#[test]
fn coverage_gives_lcov() {
    let mut module = compute("for (var n = 0u; n < i; n++) {\nif n > 7u {\nreturn;\n}\n}");
    let map = CountCoverage::new().run(&mut module).unwrap();
    let bytes = buffer_after(&module, "main", map.binding, 4 * map.counters as usize);
    assert_has(
        map.lcov(&bytes).unwrap(),
        &["SF:a.wgsl\n", "DA:3,10\nDA:4,6\nDA:5,0\n", "end_of_record"],
    );
    assert_has(map.decode(&bytes[4..]).unwrap_err(), &["bytes"]);
}

#[test]
fn the_command_line_prints_and_decodes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", BOTH_STAGES);
    assert_has(
        sandbox.expect(0, "eval a.wgsl --entry paint --input 0=0.5").stdout,
        &["0.500000\n"],
    );
    sandbox.expect(
        0,
        "run a.wgsl -p check_nan,count_coverage,printf_to_buffer --results key.json -o b.sir",
    );
    let module: Module = sandbox.read("b.sir").parse().unwrap();
    for (binding, pass, expected) in [
        (0, "check_nan", "came from the `div` in `ratio` at a.wgsl:3:16"),
        (1, "count_coverage", "DA:3,1\n"),
        (2, "printf_to_buffer --places", "a.wgsl:2:9: 0.000000\n"),
    ] {
        sandbox.write(
            "buffer",
            buffer_after(&module, "paint", Some(Binding { group: 3, binding }), 256),
        );
        assert_has(
            sandbox.expect(0, &format!("decode key.json buffer --pass {pass}")).stdout,
            &[expected],
        );
    }
    assert_has(sandbox.expect(2, "decode key.json buffer").stderr, &["--pass"]);
    assert_has(
        sandbox.expect(1, "decode a.wgsl buffer").stderr,
        &["a.wgsl is not a file of --results"],
    );
    sandbox.write("buffer", [0xff; 64]);
    assert_has(
        sandbox.expect(1, "decode key.json buffer --pass printf_to_buffer").stderr,
        &["not zeroed"],
    );
}
