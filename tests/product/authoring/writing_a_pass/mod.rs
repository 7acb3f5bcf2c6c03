//! Rules, a linked helper and a lint, in the names which are a contract. `example.rs` must compile
//! as it is.

use shaderpass::eval::Inputs;
use shaderpass::wgsl::{read, write};

include!("example.rs");

#[test]
fn each_rule_fires_where_it_is_well_typed() {
    let source = "
        fn square(v: vec2f) -> vec2f { return pow(v, vec2f(2.0)); }
        fn fused(x: f32, y: f32) -> f32 { return y + x * x; }
        fn nothing(n: u32) -> u32 { return n - n; }
        fn quarter(v: vec3f) -> vec3f { return v / 4.0; }
        fn integers(n: i32) -> i32 { return n * n + n / 4; }
        fn matrices(m: mat2x2f) -> mat2x2f { return m * m + m; }";
    let mut module = read(source).unwrap();
    peephole(&mut module).unwrap();
    let text = write(&module).unwrap();
    let results: Vec<_> = text.lines().filter_map(|it| it.trim().strip_prefix("return ")).collect();
    let changed = ["v * v;", "fma(x, x, y);", "0u;", "v * vec3f(0.25);"];
    assert_eq!(results, [&changed[..], &["n * n + n / 4;", "m * m + m;"]].concat());
}

#[test]
fn the_first_colour_is_tone_mapped() {
    let source = "
        struct Varyings { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @compute @workgroup_size(1) fn count() {}
        @vertex fn place() -> Varyings { return Varyings(vec4f(), vec2f(3.0)); }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(0.0, 1.0, 3.0, 2.0); }";
    let mut module = read(source).unwrap();
    tone_map(&mut module).unwrap();
    let first = |entry| Inputs::new().run(&module, entry).unwrap().output(Io::location(0)).unwrap();
    assert_eq!(first("paint"), [0.0, 0.5, 0.75, 2.0]);
    assert_eq!(first("place"), [3.0, 3.0]);
}

#[test]
fn only_the_derivative_in_divergent_code_is_warned_of() {
    let source = "diagnostic(off, derivative_uniformity);
        @fragment fn paint(@location(0) x: f32) -> @location(0) f32 {
            let slope = dpdx(x);
            if x > 0.0 { return dpdx(slope); }
            return slope;
        }";
    let pipeline: Pipeline = "lint_derivatives".parse().unwrap();
    let report = pipeline.run(&mut read(source).unwrap()).unwrap();
    let found: Vec<_> = report.warnings().map(|it| (it.text(), it.place().unwrap().line)).collect();
    assert_eq!(found, [("a derivative in divergent code", 4)]);
}
