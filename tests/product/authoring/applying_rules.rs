//! What `module.apply` matches, and what it builds.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::rules::RuleSet;

use super::{read, written};
use crate::{assert_has, ir};

const PARAMS: &str = "x: f32, y: f32, i: i32, u: u32, b: bool, v: vec3f, w: vec3f, m: mat3x3f";

/// An expression of `PARAMS` after the rules, or `None` if nothing was edited.
#[track_caller]
fn rewritten(rules: &RuleSet<'_>, expression: &str) -> Option<String> {
    let mut module = read(&format!("fn f({PARAMS}) {{ var r = {expression}; }}"));
    let revision = module.revision();
    if module.apply(rules) == 0 {
        assert_eq!(module.revision(), revision);
        return None;
    }
    let text = written(&module);
    Some(text.rsplit_once(" = ").unwrap().1.split_once(';').unwrap().0.to_owned())
}

/// An empty result means that nothing fires.
#[track_caller]
fn assert_rewrites(rules: &RuleSet<'_>, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        assert_eq!(rewritten(rules, before).unwrap_or_default(), *after, "from `{before}`");
    }
}

#[test]
fn a_literal_matches_any_type_that_holds_it_and_its_splat() {
    let cases = [
        ("x * 2.0", "x + x"),
        ("2 * i", "i + i"),
        ("u * 2u", "u + u"),
        ("v * vec3f(2.0)", "v + v"),
        ("m * 2.0", "m + m"),
        ("v * vec3f(2.0, 2.0, 3.0)", ""),
        ("x * 2.5", ""),
        ("m * vec3f(2.0)", ""),
    ];
    assert_rewrites(&rules! { x * 2 => x + x; }, &cases);
    assert_rewrites(&rules! { x * 0.1 => x / 10 }, &[("x * 0.1", "x / 10.0"), ("i * 0", "")]);
    assert_rewrites(&rules! { x + 1u => ~x }, &[("u + 1u", "~u"), ("i + 1", "")]);
    assert_rewrites(&rules! { x * -1 => -x }, &[("i * -1", "-i"), ("u * 4294967295u", "")]);
}

#[test]
fn a_repeated_name_is_one_value() {
    let cases = [("i - i", "0"), ("i - 1", ""), ("x - x", "")];
    assert_rewrites(&rules! { x - x => 0 where x: int; }, &cases);
}

#[test]
fn what_is_computed_or_read_twice_is_one_value_unless_it_may_have_been_written() {
    let firings = |body: &str| {
        let mut module = read(&format!(
            "struct Light {{ near: vec2i, far: vec2i }}
            @group(0) @binding(0) var<uniform> light: Light;
            @group(0) @binding(1) var<storage, read_write> counts: array<i32>;
            var<private> n: i32;
            fn next() -> i32 {{ n++; return n; }}
            fn f(v: vec2i) {{ {body} }}"
        ));
        module.apply(&rules! { x - x => 0 where x: int; })
    };
    for body in [
        "n = (v.x + 1) - (v.x + 1);",
        "n = counts[v.x] - counts[v.x];",
        "let old = light.near.x; next(); n = old - light.near.x;",
        "let old = n; if v.x > 0 { n = n - old; }",
    ] {
        assert_eq!(firings(body), 1, "{body}");
    }
    for body in [
        "n = v.x - v.y;",
        "n = light.near.x - light.far.x;",
        "n = next() - next();",
        "let old = n; next(); n = old - n;",
        "let old = counts[0]; counts[v.x] = 1; n = counts[0] - old;",
        "let old = n; if v.x > 0 { n = 1; } n = n - old;",
        "let old = n; loop { counts[0] = n - old; n++; if n > 3 { break; } }",
    ] {
        assert_eq!(firings(body), 0, "{body}");
    }
}

#[test]
fn a_short_circuit_matches_unless_its_left_side_guards_its_right() {
    let rules = rules! { x >= 0.0 && x <= 1.0 => saturate(x) == x; !(!a || !b) => a && b; };
    let cases = [
        ("x >= 0.0 && x <= 1.0", "saturate(x) == x"),
        ("v.x <= 1.0 && v.x >= 0.0", "saturate(v_1) == v_1"),
        ("!(!b || !(i < 2))", "b & (i < 2)"),
        ("x >= 0.0 && y <= 1.0", ""),
        ("x >= 0.0 || x <= 1.0", ""),
        ("!(!(i < 3) || !(v[i] > x))", ""),
        ("!(!b || !(dpdx(x) > y))", ""),
    ];
    assert_rewrites(&rules, &cases);
    let mut module = read(
        "var<private> n: i32; fn g() -> bool { n++; return true; } fn f() { _ = n > 0 && g(); }",
    );
    assert_eq!(module.apply(&rules! { a && _ => a; }), 0);
}

#[test]
fn flattened_short_circuits_compute_what_they_did() {
    let before = read(
        "@fragment fn f(@location(0) v: vec4f) -> @location(0) f32 {
            var w = v;
            return f32(!(w.x > 0 && (w.y > 0 || w.z > 0 && w.w > 0)) || !(w.x > w.y || w.z > 1));
        }",
    );
    let mut after = before.clone();
    assert!(after.apply(&rules! { !(a && b) => !a || !b; !(a || b) => !a && !b; }) >= 4);
    for signs in 0..16 {
        let lanes = [0, 1, 2, 3].map(|lane| f64::from(signs >> lane & 1) * 4.0 - 2.0);
        let inputs = Inputs::new().input(Io::location(0), lanes);
        let run = |module| inputs.run(module, "f").unwrap().output(Io::location(0));
        assert_eq!(run(&after), run(&before), "{lanes:?}");
    }
}

#[test]
fn floats_may_be_spelt_as_only_wgsl_spells_them() {
    assert_rewrites(&rules! { x / 2.f => x * .5; }, &[("x / 2.0", "x * 0.5"), ("i / 2", "")]);
}

#[test]
fn operands_change_places_only_where_that_is_the_same() {
    let cases =
        [("x * y + x", "x * (y + 1.0)"), ("y + x * y", "y * (x + 1.0)"), ("x * y + 2.0", "")];
    assert_rewrites(&rules! { a * b + a => a * (b + 1); }, &cases);
    assert_rewrites(&rules! { x - 1 => x; }, &[("x - 1.0", "x"), ("1.0 - x", "")]);
    let cases = [("transpose(m) * v", "v * m"), ("v * transpose(m)", "")];
    assert_rewrites(&rules! { transpose(m) * v => v * m where v: vector; }, &cases);
}

#[test]
fn a_rule_fires_only_where_its_result_has_the_old_type() {
    let cases = [
        ("x * y + x", "fma(x, y, x)"),
        ("v + v * w", "fma(v, w, v)"),
        ("i * i + i", ""),
        ("m * m + m", ""),
        ("v * x + w", ""),
    ];
    assert_rewrites(&rules! { once(a * b) + c => fma(a, b, c); }, &cases);
    assert_rewrites(&rules! { a * b => a; }, &[("v * x", "v"), ("x * v", "v")]);
}

#[test]
fn once_refuses_a_value_that_something_else_uses() {
    let fuse = rules! { once(a * b) + c => fma(a, b, c); };
    let mut module = read("fn f(x: f32) -> f32 { let p = x * x; return (p + x) / p; }");
    assert_eq!(module.apply(&fuse), 0);
}

#[test]
fn a_rule_fires_once_another_has_dropped_the_other_use() {
    let rules = rules! { once(a * b) + c => fma(a, b, c); min(x, _) => x; };
    let mut module = read("fn f(x: f32) -> f32 { let p = x * x; return (p + x) / min(1.0, p); }");
    assert_eq!(module.apply(&rules), 2);
    assert_has(written(&module), &["return fma(x, x, x) / 1.0;"]);
}

#[test]
fn constants_are_computed_unless_that_gives_infinity() {
    let cases = [("x / 4.0", "x * 0.25"), ("x / y", ""), ("i / 4", "")];
    let reciprocal = rules! { x / c => x * (1.0 / c) where c: const + float; };
    assert_rewrites(&reciprocal, &cases);
    let mut module = ir("fn f(%x: f32) -> f32 {\n%1: f32 = div %x, 0.0f\nreturn %1\n}");
    assert_eq!(module.apply(&reciprocal), 0);
}

#[test]
fn patterns_look_through_lets_and_named_constants() {
    let source = "const TWO = 2.0f; fn f(x: f32) -> f32 { let e = TWO; return pow(x, e); }";
    let mut module = read(source);
    module.apply(&rules! { pow(x, 2.0) => x * x; });
    assert_has(written(&module), &["return x * x;"]);
}

#[test]
fn a_scalar_stands_beside_a_vector_as_in_wgsl() {
    let rules = rules! { v / s => v * (1.0 / s) where v: vector, s: scalar + float; };
    assert_rewrites(&rules, &[("v / x", "v * (1.0 / x)"), ("v / 2.0", "v * 0.5"), ("v / w", "")]);
    let rules = rules! { dot(splat(s), v) => s * (v.x + v.y + v.z) where v: vec3f; };
    assert_rewrites(&rules, &[("dot(v, vec3f(x))", "x * (v.x + v.y + v.z)"), ("dot(v, w)", "")]);
}

#[test]
fn casts_constructors_and_swizzles_match_and_build() {
    let rules = rules! {
        f32(i32(x)) => trunc(x);
        vec3(v.x, v.y, v.z) => v;
        bitcast<i32>(u) => i32(u) where u: u32;
        v.zyx.zyx => vec3<f32>(v.xy, v[2]);
        max(v, vec3f(0.0)) => (v + abs(v)) * 0.5;
        select(0, 1, b) => u32(b);
    };
    let cases = [
        ("f32(i32(x))", "trunc(x)"),
        ("f32(u32(x))", ""),
        ("vec3f(v.x, v.y, v.z)", "v"),
        ("vec3f(v.x, w.y, v.z)", ""),
        ("bitcast<i32>(u)", "i32(u)"),
        ("v.zyx.zyx", "vec3f(v.xy, v.z)"),
        ("max(vec3f(0.0), w)", "(w + abs(w)) * 0.5"),
        ("select(0u, 1u, b)", "u32(b)"),
        ("select(0i, 1i, b)", ""),
    ];
    assert_rewrites(&rules, &cases);
}

#[test]
fn not_and_complement_keep_to_their_types() {
    assert_rewrites(&rules! { !(a < b) => a >= b; }, &[("!(i < 2)", "i >= 2")]);
    assert_rewrites(&rules! { ~x => -1 - x; }, &[("~i", "-1 - i"), ("!b", ""), ("~u", "")]);
}

#[test]
fn a_condition_sees_the_names_and_may_borrow() {
    let allowed = std::collections::BTreeSet::from([4, 8]);
    let is_allowed =
        |module: &Module, c| module.as_index(c).is_some_and(|it| allowed.contains(&it));
    let rules = rules! {
        x * c => x << countTrailingZeros(c) where c: const + uint if |module| is_allowed(module, c);
        x / c => x >> countTrailingZeros(c) where c: u32, if |module| is_allowed(module, c);
    };
    assert_rewrites(&rules, &[("8u * u", "u << 3u"), ("u / 4u", "u >> 2u"), ("u * 2u", "")]);
}

#[test]
fn the_first_rule_wins_even_among_very_many() {
    macro_rules! with_factors {
        ($($factor:literal)*) => {
            rules! { $(x * $factor => x + $factor;)* x * c => x - c where c: const; x * 80 => x; }
        };
    }
    let rules = with_factors!(
        2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
        36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67
    );
    assert_rewrites(&rules, &[("i * 2", "i + 2"), ("i * 67", "i + 67"), ("i * 80", "i - 80")]);
}

#[test]
fn what_a_rule_builds_is_matched_again() {
    let rules = rules! { pow(x, 4) => pow(pow(x, 2), 2); pow(x, 2) => x * x; };
    let mut module = read("fn f(x: f32) -> f32 { let fourth = pow(x, 4.0); return fourth; }");
    assert_eq!(module.apply(&rules), 3);
    assert_has(&module, &["%1: f32 = mul %x, %x\n  %fourth: f32 = mul %1, %1"]);
}

#[test]
fn a_rule_that_only_orders_operands_stops() {
    let rules = rules! { c + x => x + c where c: const; };
    assert_rewrites(&rules, &[("1.0 + x", "x + 1.0"), ("x + 1.0", "")]);
}

#[test]
fn precise_instructions_are_left_alone_and_relaxed_ones_stay_relaxed() {
    let fuse = rules! { once(a * b) + c => fma(a, b, c); };
    let module = |product, sum| {
        let body = format!("{product} %p: f32 = mul %x, %x\n{sum} %s: f32 = add %p, %x\nreturn %s");
        ir(&format!("fn f(%x: f32) -> f32 {{\n{body}\n}}"))
    };
    assert_eq!(module("@precise", "").apply(&fuse) + module("", "@precise").apply(&fuse), 0);
    let mut relaxed = module("", "@relaxed_precision");
    relaxed.apply(&fuse);
    assert_has(relaxed, &["@relaxed_precision %s: f32 = fma %x, %x, %x"]);
}

#[test]
fn a_derivative_is_not_moved_into_a_branch() {
    let rules = rules! { abs(dpdx(x)) + abs(dpdy(x)) => fwidth(x); };
    let shader = |rest| read(&format!("fn f(x: f32) -> f32 {{ let a = dpdx(x); {rest} }}"));
    assert_eq!(shader("return abs(a) + abs(dpdy(x));").apply(&rules), 1);
    assert_eq!(shader("if x > 0.0 { return abs(a) + abs(dpdy(x)); } return x;").apply(&rules), 0);
}

#[test]
fn a_literal_suits_its_place_in_a_texture_call() {
    let mut module = read(
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        fn f(uv: vec2f) -> vec4f { return textureSample(t, s, uv); }",
    );
    module.apply(&rules! { textureSample(t, s, uv) => textureSampleLevel(t, s, uv, 0); });
    assert_has(written(&module), &["textureSampleLevel(t, s, uv, 0.0)"]);
}

#[pass]
fn square_by_rule(module: &mut Module) {
    module.apply(&rules! { pow(x, 2.0) => x * x; x - x => 0 where x: int; });
}

#[test]
fn each_rule_that_fires_has_a_counter() {
    let mut module = read("fn f(x: f32) -> f32 { return pow(pow(x, 2.0), 2.0); }");
    let report = pipeline![SquareByRule::new()].unwrap().run(&mut module).unwrap();
    assert_eq!(report.passes()[0].counters, [("pow(x, 2.0) => x * x".to_owned(), 2)]);
}

#[pass]
fn seesaw(module: &mut Module) {
    module.apply(&rules! { -(-x) => x; x * 2 => x + x; x + x => x * 2; });
}

#[test]
fn rules_that_undo_each_other_fail_the_pass_by_name() {
    let mut module = read("fn f(x: f32) -> f32 { return -(-x) * 2.0; }");
    let before = module.to_string();
    assert_eq!(
        seesaw(&mut module).unwrap_err().message(),
        "pass `seesaw` failed: the rules `x * 2 => x + x` and `x + x => x * 2` undo each other, \
        and never stop"
    );
    assert_eq!(module.to_string(), before);
}

#[test]
#[should_panic = "the rule `abs(x) => abs(abs(x))` never stops"]
fn a_rule_that_grows_for_ever_is_stopped_outside_a_pass_too() {
    read("fn f(x: f32) -> f32 { return abs(x); }").apply(&rules! { abs(x) => abs(abs(x)); });
}

#[test]
fn a_long_chain_of_firings_is_not_taken_for_an_endless_one() {
    let mut body = String::from("%v0: i32 = neg %x\n");
    for step in 1..=20_000 {
        body += &format!("%v{step}: i32 = add %v{}, 1i\n", step - 1);
    }
    let mut module = ir(&format!("fn f(%x: i32) -> i32 {{\n{body}return %v20000\n}}"));
    let rules = rules! { (x + a) + b => x + (a + b) where a: const + int, b: const; };
    assert_eq!(module.apply(&rules), 19_999);
    assert_has(module, &["add %v0, 20000i"]);
}

#[test]
fn a_rule_can_resize_an_array_through_its_override() {
    let mut module = read("override n = 4u; var<workgroup> all: array<u32, n * 2u>;");
    assert_eq!(module.apply(&rules! { x * 2 => x + x; }), 1);
    assert_has(written(&module), &["n + n"]);
}
