//! What a wrong shader is told.

use super::{read, read_files};
use crate::assert_has;

/// In each text, `^` stands just before the place of the error.
#[track_caller]
fn check(name: &str, wrap: fn(&str) -> String, cases: &[(&str, &str)]) {
    for &(marked, message) in cases {
        let marked = wrap(marked);
        let (before, _) = marked.split_once('^').unwrap();
        let line = 2 + before.matches('\n').count();
        let column = 1 + before.rsplit('\n').next().unwrap().chars().count();
        let Err(error) = read(name, &marked.replacen('^', "", 1)) else {
            panic!("it reads: {marked}")
        };
        assert_has(error, &[message, &format!("{name}:{line}:{column}\n")]);
    }
}

fn in_main(body: &str) -> String {
    format!("void main() {{ {body} }}")
}

fn before_main(declarations: &str) -> String {
    format!("{declarations}\nvoid main() {{}}")
}

#[test]
fn faults_of_the_preprocessor_have_their_place() {
    check(
        "a.frag",
        before_main,
        &[
            ("#^inculde \"a.h\"", "no directive `#inculde`; did you mean `include`?"),
            ("^#error unfinished", "reached an `#error`: unfinished"),
            ("^#if 1", "has no `#endif`"),
            ("#^else", "has no `#if`"),
            ("#if 0\n#else\n#^elif 1\n#endif", "nothing but `#endif`"),
            ("#if 1 ^/ 0\n#endif", "divides by zero"),
            ("#if ^1.5\n#endif", "only with integers"),
            ("#define A 1\n#define ^A 2", "already defined as something else"),
            ("#define F(a, ^a) a", "two parameters are called `a`"),
            ("#define F(a, b) a\nint x = ^F(1);", "takes 2 arguments, but got 1"),
            ("#define F(a) a\nint x = ^F(1;", "no closing `)`"),
            ("#define F(a) a##+\nint x = ^F(1);", "`1+`, which is not one token"),
            ("#include ^\"missing.h\"", "cannot include `missing.h`: there is no such file"),
            ("#extension ^GL_EXT_mesh_shader : require", "`GL_EXT_mesh_shader` is not supported"),
            ("#pragma shader_stage(^geometry)", "the stage `geometry` is not supported"),
            ("int /* é */^\u{a0}x;", "U+00A0 only in a comment"),
            ("int ^\u{fffd};", "not UTF-8"),
            ("^/* open", "this comment has no end"),
        ],
    );
}

#[test]
fn faults_of_statements_and_expressions_have_their_place() {
    check(
        "a.frag",
        in_main,
        &[
            ("int x = 1 ^int y;", "expected `;`, but found `int`"),
            ("float color; ^colour = 1;", "no variable `colour`; did you mean `color`?"),
            ("^vce3 v;", "no type `vce3`; did you mean `vec3`?"),
            ("^normalise(vec2(1));", "did you mean `normalize`?"),
            ("int x = ^1.5;", "expected an `int`, but found a `float`"),
            ("int x = ^4294967296;", "does not fit in 32 bits"),
            ("int x = ^09;", "`09` is not a number"),
            ("int x; float ^x;", "`x` is already declared"),
            ("const int x = 1; ^x++;", "it is `const`"),
            ("vec2 v; ^v.xx = v;", "names a lane twice"),
            ("vec2 v; ^v.z;", "a `vec2` has no lane `z`"),
            ("int a[2]; a[^2] = 1;", "the index 2 is out of range for an `int[2]`"),
            ("int n = 2; int a[^n];", "must be a constant integer"),
            ("^gl_FragCoord.x = 1;", "it is an input"),
            ("^vec3(1) + vec2(1);", "`+` does not apply to a `vec3` and a `vec2`"),
            ("^1.0 % 2.0;", "`mod(x, y)`"),
            ("^vec3(1, 2);", "needs 3 components, but gets 2"),
            ("vec2(1, 2, ^3);", "complete without this argument"),
            ("^pow(vec2(1), 2.0);", "`pow` cannot be called with (vec2, float)"),
            ("if (^1) {}", "must be a `bool`"),
            ("^true ? 1 : vec2(1);", "must have one type"),
            ("^break;", "must be in a loop"),
            ("switch (1) { case 1: ^case 1: break; }", "already has this label"),
            ("^return 1;", "cannot return a value"),
            ("return; int x = ^true;", "expected an `int`"),
            ("^gl_Position = vec4(0);", "a fragment shader has no `gl_Position`"),
            ("^barrier();", "only a compute shader has `barrier`"),
            ("^uint8_t small;", "`uint8_t` is not supported"),
        ],
    );
}

#[test]
fn faults_of_declarations_have_their_place() {
    check(
        "a.frag",
        before_main,
        &[
            ("int f() { return 1; } int ^f() { return 2; }", "already defined"),
            ("int ^f() {}", "has no `return`"),
            ("int f(); int x = ^f();", "has no body"),
            ("int f(); int g() { return ^f(); } int f() { return g(); }", "no recursion"),
            (
                "int f(int a, float b); int f(float a, int b); int x = ^f(1, 1);",
                "two of its overloads",
            ),
            ("int x; const int ^y = x;", "must be a constant expression"),
            ("struct S { int a; float ^a; };", "two members are called `a`"),
            ("struct S { int size; } s; int x = ^s.sise;", "did you mean `size`?"),
            ("layout(^locaton = 0) in float x;", "did you mean `location`?"),
            ("layout(^binding = 0) in float x;", "`binding` does not apply to an input or output"),
            ("layout(^xfb_offset = 0) out float x;", "`xfb_offset` is not supported"),
            ("layout(location = 0) in int ^x;", "must be `flat`"),
            ("layout(binding = 0) uniform U { layout(offset = 4) vec2 ^v; };", "a multiple of 8"),
            ("layout(binding = 0) uniform U { int x; }; int y = ^x++;", "it is a uniform"),
            ("layout(binding = 0, r32f) uniform uimage2D ^counts;", "cannot have a format"),
            (
                "layout(binding = 0) uniform sampler2D s; vec4 v = ^texture(s, 1.0);",
                "texture(sampler2D, vec2)",
            ),
        ],
    );
}

#[test]
fn a_shader_for_opengl_is_told_so() {
    let told = "this looks like a shader for OpenGL";
    check(
        "a.frag",
        before_main,
        &[
            ("uniform float ^time;", told),
            ("uniform sampler2D ^image;", told),
            ("in vec2 uv; in vec3 ^normal;", told),
            ("vec4 color = ^gl_FragColor;", told),
            ("int id = ^gl_VertexID;", told),
            ("layout(binding = 0) uniform sampler2D s; vec4 v = ^texture2D(s, vec2(0));", told),
        ],
    );
    for text in ["#version 120\nvoid main() {}", "#version 330\nout vec4 c;\nvoid main() {}"] {
        assert_has(read_files(&[("a.frag", text)]).unwrap_err(), &[told]);
    }
    let (_, warnings) = read("a.frag", "out vec4 c; void main() {}").unwrap();
    assert_has(&warnings[0], &["`c` has no location", told]);
}

#[test]
fn an_extension_that_is_only_enabled_is_named_where_it_may_matter() {
    let line = "#extension GL_ARB_shader_clock : enable\n";
    let (_, warnings) = read("a.frag", &format!("{line}void main() {{}}")).unwrap();
    assert_has(&warnings[0], &["`GL_ARB_shader_clock` is not supported"]);
    let error = read("a.frag", &format!("{line}void main() {{ clockARB(); }}"));
    assert_has(error.unwrap_err(), &["`GL_ARB_shader_clock`, which is not supported"]);
}

#[test]
fn a_shader_without_main_is_refused() {
    assert_has(read("a.frag", "void mian() {}").unwrap_err(), &["no `void main()`", "a.frag"]);
}
