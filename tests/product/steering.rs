//! Verifying finds the inputs that a fault hides behind, and says so where there are none.

use shaderpass::prelude::*;
use shaderpass::verify::Verdict;
use shaderpass::wgsl;

/// Compares a shader with one in which its `sin` is a `cos`. `body` makes `out` of `fault`.
fn with_fault(body: &str) -> PassResult<Verdict> {
    let before = wgsl::read(&format!(
        "struct Given {{ a: vec4f, b: vec4f, c: vec4f, n: vec4u, table: array<vec4f, 8> }}
        @group(0) @binding(0) var<uniform> u: Given;
        @fragment fn main(@location(0) at: vec4f) -> @location(0) f32 {{
            let fault = sin(at.w);
            var out = 0.0;
            {body}
            return out;
        }}"
    ))
    .unwrap();
    let mut after = before.clone();
    after.rewrite(|b, call: BuiltinCall| {
        (call.function == BuiltinFn::Sin).then(|| b.cos(call.args[0]))
    });
    Verifier::new().compare(&before, &after)
}

#[track_caller]
fn assert_caught(body: &str) {
    let error = with_fault(body).unwrap_err().to_string();
    assert!(error.contains("steered from those of the seed"), "{error}");
}

#[test]
fn a_fault_behind_narrow_windows_on_computed_numbers_is_caught() {
    assert_caught(
        "let p = at.x * u.a.x + u.a.y;
        let q = dot(at.yz, u.b.xy) + u.b.z;
        if abs(p - 3.7) < 0.01 && abs(q + 2.3) < 0.01 && u.n.x * 3 + 1 == 301 { out = fault; }",
    );
}

#[test]
fn a_fault_that_cancels_against_itself_on_every_seed_is_caught() {
    assert_caught(
        "let fade = saturate(1.0 + 900.0 * abs(u.c.x + u.c.y - 6.21) - 2.0);
        let shade = 0.5 * fault;
        out = fade * (1.0 - shade) + shade;",
    );
}

#[test]
fn a_fault_too_faint_for_the_tolerance_on_every_seed_is_caught() {
    assert_caught("out = 1.0 + fault * exp2(-30.0 * abs(u.c.x + u.c.y - 9.77));");
}

#[test]
fn a_fault_in_an_index_that_is_out_of_range_on_every_seed_is_caught() {
    assert_caught("out = u.table[u.n.x + u.n.y - 7000 + u32(2.0 + 2.0 * fault)].x;");
}

#[test]
fn a_fault_that_no_input_shows_is_not_called_verified() {
    for body in ["out = fault * min(abs(u.a.x), 0.0);", "if u.a.x < u.a.x { out = fault; }"] {
        let verdict = with_fault(body).unwrap();
        assert!(matches!(verdict, Verdict::Inconclusive(_)), "{body}: {verdict}");
        assert!(verdict.to_string().contains("the changed code never r"), "{body}: {verdict}");
    }
}

#[test]
fn clamping_a_bias_that_is_no_number_raises_no_false_alarm() {
    let module = wgsl::read(
        "@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var filtering: sampler;
        @fragment fn main(@location(0) at: vec2f) -> @location(0) vec4f {
            return textureSampleBias(image, filtering, at, sqrt(at.x));
        }",
    )
    .unwrap();
    for pass in ["expand_hlsl_builtins", "expand_spirv_builtins"] {
        let pipeline = Pipeline::builder().pass(pass).verify(Verifier::new()).build().unwrap();
        let (_, report) = pipeline.transform(module.clone()).unwrap();
        assert_eq!(report.passes()[0].verdict, Some(Verdict::Verified), "{pass}");
    }
}
