//! What `Rules::check` passes and refuses.

use shaderpass::prelude::*;

#[track_caller]
fn assert_refused(rules: Rules, ending: &str) {
    let error = rules.check().unwrap_err();
    assert!(error.message().ends_with(ending), "{error}");
}

#[test]
fn right_rules_pass() {
    let rules = rules! {
        x * 2 => x + x where x: int;
        min(a, a) => a;
        pow(x, 2.0) => x * x;
        once(a * b) + c => fma(a, b, c);
        x - x => 0 where x: int;
        x / c => x * (1.0 / c) where c: const + float;
        x / 2 => x >> 1 where x: uint;
        !(a < b) => a >= b;
        !(a && b) => !a || !b;
        1.0 / sqrt(x) => inverseSqrt(x);
        length(a - b) => distance(a, b) where a: vec3f;
        select(0, 1, b) => u32(b);
        transpose(transpose(m)) => m;
        v.yx.yx => v.xy;
        a * b + a * c => a * (b + c) where a: int;
    };
    rules.check().unwrap();
}

#[test]
fn a_function_may_be_replaced_by_its_definition() {
    let rules = rules! {
        fma(a, b, c) => a * b + c where a: f32;
        length(v) => sqrt(dot(v, v));
        distance(a, b) => sqrt(dot(a - b, a - b)) where a: vec2h;
        normalize(v) => v * inverseSqrt(dot(v, v)) where v: vec3f;
    };
    rules.check().unwrap();
    assert!(rules.check_exactly().is_err());
}

#[test]
fn a_wrong_rule_is_named_with_the_numbers_that_show_it() {
    let error = rules! { min(a, a) => a; x / 2 => x >> 1 where x: int; }.check().unwrap_err();
    assert_eq!(
        error.message(),
        "the rule `x / 2 => x >> 1 where x: int` is wrong: \
        for x = -1i, the left side gives 0i and the right -1i"
    );
    assert!(error.to_string().contains(&format!("{}:{}:", file!(), line!() - 6)), "{error}");
}

#[test]
fn the_ends_of_a_range_are_tried() {
    assert_refused(
        rules! { abs(x) >= 0 => true where x: int; },
        "for x = -2147483648i, the left side gives false and the right true",
    );
    assert_refused(
        rules! { x << y >> y => x where x: u32; },
        "gives 2147483647u and the right 4294967295u",
    );
    assert!(rules! { (a + b) - b => a where a: float; }.check().is_err());
}

#[test]
fn negative_floats_are_tried() {
    assert_refused(
        rules! { length(v) < r => dot(v, v) < r * r; },
        "for v = vec2f(0.0f, 0.0f), r = -1.0f, the left side gives false and the right true",
    );
}

#[test]
fn every_type_that_a_rule_accepts_is_tried() {
    assert_refused(rules! { x << 16 >> 16 => x & 0xffff where x: uint + scalar; }, "65535lu");
    let error = rules! { a * b => b * a where a: float; }.check().unwrap_err();
    assert!(error.message().contains("mat2x2f("), "{error}");
}

#[test]
fn lanes_are_tried_with_different_numbers() {
    assert!(rules! { v.xy => v.yx; }.check().is_err());
    assert!(rules! { all(b) => any(b); }.check().is_err());
}

#[test]
fn a_right_side_that_overflows_is_wrong() {
    assert_refused(rules! { abs(x) => sqrt(x * x) where x: f32; }, "and the right f32(inf)");
}

#[test]
fn a_rule_that_fits_no_type_is_an_error() {
    let fault = "fits no type: its sides are never well typed and of one type";
    assert_refused(rules! { sqrt(x) => x where x: int; }, fault);
    assert_refused(rules! { a < b => a - b; }, fault);
}

#[test]
fn a_condition_decides_which_values_count() {
    fn is_power_of_two(module: &Module, value: Value) -> bool {
        module.as_index(value).is_some_and(u32::is_power_of_two)
    }
    let masking = rules! { x % c => x & (c - 1) where x: uint if |m| is_power_of_two(m, c); };
    masking.check().unwrap();
    assert_refused(
        rules! { x % c => x & (c - 1) where c: const if |m| is_power_of_two(m, c); },
        "for x = -1i, c = 2i, the left side gives -1i and the right 1i",
    );
}

#[test]
fn a_rule_whose_condition_never_holds_must_be_right_without_it() {
    rules! { x + x => x * 2 where x: int if |module| module.use_count(x) == 2; }.check().unwrap();
    assert_refused(
        rules! { -x => x if |module| module.use_count(x) == 1; },
        "holds for no value tried, and without it is wrong: \
        for x = 1i, the left side gives -1i and the right 1i",
    );
}

#[test]
fn nan_is_tried_where_a_rule_asks_about_it_or_must_be_exact() {
    assert_refused(rules! { isNan(x) => false; }, "the left side gives true and the right false");
    let inverted = rules! { !(a < b) => a >= b where a: f32; };
    assert!(inverted.check().is_ok() && inverted.check_exactly().is_err());
}

#[test]
fn a_rule_that_cannot_be_run_is_not_passed() {
    assert_refused(rules! { dpdx(x) => dpdxFine(x); }, "`dpdx` needs a whole shader to run");
}

#[test]
fn an_exact_check_sees_rounding() {
    let rules = rules! { x / 3.0 => x * (1.0 / 3.0) where x: float; };
    rules.check().unwrap();
    assert!(rules.check_exactly().is_err());
}
