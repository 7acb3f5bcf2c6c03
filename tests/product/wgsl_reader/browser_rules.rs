//! What `check` refuses, and `read` takes with a warning.

use shaderpass::ir::Severity;
use shaderpass::{ReadOptions, wgsl};

use super::rewritten;
use crate::assert_has;

#[track_caller]
fn check_refused_only_by_browsers(source: &str, expected: &str) {
    let error = wgsl::check("strict.wgsl", source).unwrap_err();
    assert_has(&error, &["strict.wgsl:", expected]);
    let (_, warnings) = wgsl::read_with("strict.wgsl", source, &ReadOptions::default()).unwrap();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert_eq!(
        (warnings[0].message(), warnings[0].severity()),
        (error.message(), Severity::Warning)
    );
}

#[test]
fn each_rule_of_browsers_gives_one_warning() {
    for (source, expected) in [
        ("fn f(a: u32) { _ = a + a ^ a; }", "`+` followed by `^` needs parentheses"),
        ("fn f() { loop { continue; } }", "never ends"),
        ("fn f() { abs(1); }", "must be used"),
        ("fn f() -> f32 { discard; }", "returns no value"),
        ("fn f(x: f32) { _ = clamp(x, 1, 0); }", "above its high end"),
        ("fn f() { _ = bitcast<f32>(0x7f800000u); }", "no value that `f32` can hold"),
        ("fn f(x: u32) { _ = subgroupAdd(x) + subgroupMul(x); }", "needs `enable subgroups;`"),
        ("fn f(x: u64) -> u64 { return x; }", "`u64` is an extension of wgpu"),
        ("const off = false; const c = off && 1 + true;", "cannot be applied"),
        ("var<workgroup> w: f32; @fragment fn f() { w = 1; }", "a fragment shader cannot use `w`"),
        (
            "var<immediate> a: u32; var<immediate> b: u32; @fragment fn f() { _ = a + b; }",
            "both `immediate`",
        ),
    ] {
        check_refused_only_by_browsers(source, expected);
    }
}

#[test]
fn a_written_pointer_may_have_no_alias() {
    let helpers = "var<private> a: i32; var<private> b: i32;
        fn look(p: ptr<private, i32>) -> i32 { return *p + a; }
        fn copy(to: ptr<private, i32>, source: ptr<private, i32>) { let q = to; *q = look(source); }";
    let with = |call: &str| format!("{helpers} var<private> c: i32; fn f() {{ {call} }}");
    for harmless in ["copy(&b, &c);", "copy(&b, &a);", "_ = look(&a);"] {
        assert_eq!(wgsl::check("fine.wgsl", &with(harmless)), Ok(Vec::new()));
    }
    check_refused_only_by_browsers(&with("copy(&b, &b);"), "two aliases of `b`");
    check_refused_only_by_browsers(&with("copy(&a, &b);"), "two aliases of `a`");
}

fn derivative(before_if: &str, before_block: &str) -> String {
    format!(
        "@fragment fn f(@location(0) x: f32) {{
            @diagnostic(off, derivative_uniformity) {{ }}
            {before_if} if x > 0 {before_block} {{ _ = dpdx(x); }}
        }}"
    )
}

#[test]
fn the_innermost_filter_around_a_call_decides() {
    let [off, warning, error] =
        ["off", "warning", "error"].map(|it| format!("@diagnostic({it}, derivative_uniformity)"));
    let severities = |source: String| {
        wgsl::check("f.wgsl", &source).map(|all| Vec::from_iter(all.iter().map(|it| it.severity())))
    };
    check_refused_only_by_browsers(&derivative("", ""), "dpdx");
    check_refused_only_by_browsers(&derivative(&off, &error), "dpdx");
    assert_eq!(severities(derivative(&off, "")), Ok(vec![]));
    assert_eq!(severities(derivative(&error, &warning)), Ok(vec![Severity::Warning]));
}

#[test]
fn a_filter_on_a_statement_is_written_on_its_function() {
    let text = rewritten(&derivative("@diagnostic(off, derivative_uniformity)", ""));
    assert_eq!(wgsl::check("f.wgsl", &text), Ok(Vec::new()));
}

#[test]
fn an_unknown_rule_is_only_a_warning() {
    let warnings = wgsl::check("f.wgsl", "diagnostic(off, derivative_uniform);").unwrap();
    assert_has(&warnings[0], &["did you mean `derivative_uniformity`?"]);
}
