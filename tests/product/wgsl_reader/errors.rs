//! What the reader says of a mistake, and where it points.

use shaderpass::ir::Origin;
use shaderpass::wgsl;

use crate::assert_has;

/// In each source, `«` and `»` mark the place of the error.
#[track_caller]
fn check_errors(cases: &[(&str, &str)]) {
    for &(marked, expected) in cases {
        let start = marked.find('«').unwrap() as u32;
        let end = (marked.find('»').unwrap() - '«'.len_utf8()) as u32;
        let error = wgsl::read_named("wrong.wgsl", &marked.replace(['«', '»'], "")).unwrap_err();
        assert_has(&error, &["wrong.wgsl:", expected]);
        assert_eq!(error.origin(), Origin::Shader { start, end }, "{error}");
    }
}

#[test]
fn a_misspelt_name_gets_the_near_one() {
    check_errors(&[
        ("fn f(colour: f32) { _ = «color»; }", "did you mean `colour`?"),
        ("fn f() { _ = «normalise»(vec2(1.0)); }", "did you mean `normalize`?"),
        ("var<private> x: «float3»;", "WGSL calls it `vec3f`"),
        ("struct S { weight: f32 } fn f(s: S) { _ = s.«wieght»; }", "did you mean `weight`?"),
        ("@«fragmant» fn f() {}", "did you mean `fragment`?"),
        ("var<«privat»> x: f32;", "did you mean `private`?"),
        ("fn f(@builtin(«postion») p: vec4f) {}", "did you mean `position`?"),
    ]);
}

#[test]
fn a_call_that_fits_no_overload_is_shown_the_signature() {
    check_errors(&[
        (
            "fn f() { _ = «dot(1.0, vec2f())»; }",
            "`dot(x: T, y: T)`, where T is a vector of numbers",
        ),
        (
            "fn f(t: texture_2d<f32>) { _ = «textureLoad(t, vec2f())»; }",
            "coords: vec2i or vec2u, level:",
        ),
        (
            "fn f(t: texture_2d<f32>, s: sampler, o: vec2i) { _ = textureSample(t, s, vec2f(), «o»); }",
            "must be a constant",
        ),
        ("fn g(a: f32) {} fn f() { «g()»; }", "takes 1 argument, but is given 0"),
        ("const c = «vec3f(1, 2)»;", "3 components in all"),
    ]);
}

#[test]
fn types_are_named_in_wgsls_terms() {
    check_errors(&[
        ("fn f(i: i32) -> f32 { return «i»; }", "write `f32(...)`"),
        ("fn f(i: i32) { _ = «i * 0.5»; }", "`*` cannot be applied to `i32` and `AbstractFloat`"),
        ("fn g(p: ptr<function, i32>) {} fn f() { var i = 1; g(«i»); }", "`&` gives a pointer"),
        ("fn f() { let a = 1; «a» = 2; }", "cannot assign to `a`, which is a `let`"),
        ("@group(0) @binding(0) var<storage> b: u32; fn f() { «b» = 1; }", "read-only"),
        ("«var<private> a: atomic<u32>»;", "only `storage` and `workgroup` memory can"),
        ("fn «f»(a: bool) -> i32 { if a { return 1; } }", "a path through it returns no value"),
        ("@fragment fn f(«@location(0)» i: i32) {}", "needs `@interpolate(flat)`"),
        ("const h = «1h»;", "needs `enable f16;`"),
    ]);
}

#[test]
fn a_constant_without_a_value_is_refused() {
    check_errors(&[
        ("const c: u32 = «-1»;", "-1 does not fit in `u32`"),
        ("const c = «9223372036854775807 + 1»;", "no value that `AbstractInt` can hold"),
        ("const c = «sqrt(-1.0f)»;", "`sqrt` of -1.0"),
        ("fn f(x: i32) { _ = «x / 0»; }", "divided by zero"),
        ("const c = array(1, 2)[«2»];", "has no element 2"),
        ("const c = «0x1.0000001p0f»;", "no exact value"),
        ("const a = b; const b = «a»;", "a needs b needs a"),
        ("const_assert «1 > 2»;", "is false"),
    ]);
}

#[test]
fn a_slip_of_grammar_is_found_where_it_is_and_not_where_its_effects_are() {
    check_errors(&[
        ("fn f() { let a = «1»\n let b = 2; }", "expected `;`"),
        ("fn f() { g(); if true «return»; } } fn g() {}", "expected `{`"),
        ("fn f() { g(); if true { } «fn» g() {}", "expected `}`"),
        ("fn f() { _ = c; } «cosnt» c = 1;", "expected a declaration"),
        ("fn f() { let «target» = 1; }", "which WGSL reserves"),
        ("fn f() {} «/*» /* */", "never ends"),
        ("«#»version 450", "no preprocessor"),
        ("const c =«\u{a0}»1;", "U+00A0 only in a comment"),
        ("// \u{fffd}\nconst «\u{fffd}» = 1;", "not UTF-8"),
    ]);
}
