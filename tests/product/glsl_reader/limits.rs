//! Input that is made to exhaust the reader.

use std::thread;

use shaderpass::{Diagnostic, limits};

use super::read_files;
use crate::assert_has;

/// Reads on a small stack.
fn read(text: &str, includes: &[(&str, &str)]) -> Result<(), Diagnostic> {
    let text = format!("#version 450\n{text}");
    let files = [&[("huge.comp", text.as_str())], includes].concat();
    thread::scope(|scope| {
        let small = thread::Builder::new().stack_size(256 << 10);
        small.spawn_scoped(scope, || read_files(&files).map(drop)).unwrap().join().unwrap()
    })
}

#[track_caller]
fn check_refused(text: &str, limit: impl ToString) {
    assert_has(
        read(text, &[]).unwrap_err(),
        &["huge.comp", &format!("limit of {}", limit.to_string())],
    );
}

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_macro_bomb_is_refused() {
    let thousandfold = |name: &str, inner: &str| format!("#define {name} {}\n", inner.repeat(1000));
    let macros =
        [thousandfold("A", ";"), thousandfold("B", "A "), thousandfold("C", "B ")].concat();
    check_refused(&format!("{macros}#if C\n#endif"), limits::MACRO_TOKENS);
    let in_arguments = format!("{}{}", thousandfold("F(x)", "x "), nested("F(", "1", ")", 4));
    check_refused(&in_arguments, limits::MACRO_TOKENS);
}

#[test]
fn a_token_cannot_be_doubled_without_end() {
    let macros = "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)\n";
    check_refused(&format!("{macros}int {};", nested("TWICE(", "x", ")", 40)), 1024);
}

#[test]
fn an_include_cycle_is_refused() {
    let files = [("a.h", "#include \"b.h\""), ("b.h", "#include \"a.h\"")];
    let error = read("#include \"a.h\"", &files).unwrap_err();
    assert_has(error, &["limit of 200", "`a.h` includes itself"]);
}

#[test]
fn includes_that_multiply_are_refused() {
    let (outer, inner) = ("#include \"b.h\"\n".repeat(100), format!("/*{}*/", " ".repeat(1 << 20)));
    let error =
        read("#include \"a.h\"", &[("a.h", &outer), ("b.h", &format!("#if 0\n#endif\n{inner}"))]);
    assert_has(error.unwrap_err(), &["a.h", "limit of 64 MiB"]);
}

#[test]
fn deep_nesting_of_every_kind_is_refused() {
    let deep = |open, inside, close| nested(open, inside, close, limits::NESTING + 10);
    for text in [
        format!("int x = {};", deep("abs(", "1", ")")),
        format!("int x[1] = {};", deep("{", "1", "}")),
        format!("void main() {{ {} }}", deep("for (;;) ", ";", "")),
        deep("struct { ", "int x;", "} x;"),
        format!("#if {}\n#endif", deep("(", "1", ")")),
        format!("#define F(x) x\nint x = {};", deep("F(", "1", ")")),
    ] {
        check_refused(&text, limits::NESTING);
    }
    check_refused(&format!("int{} x;", "[1]".repeat(300)), limits::TYPE_DEPTH);
    check_refused("float x[100000][100000];", "4 GiB");
}

#[test]
fn what_is_just_within_the_limits_needs_no_large_stack() {
    let depth = limits::NESTING - 10;
    for body in [
        format!("x = {};", nested("abs(", "x", ")", depth)),
        format!("x = {};", nested("- ", "x", "", 16_000)),
        nested("x = ", "1;", "", 16_000),
        format!("x = x{};", " + x".repeat(16_000)),
        nested("if (x > 0) {", "x++;", "}", depth),
        nested("switch (x) { default: ", "x++;", "}", depth),
    ] {
        read(&format!("int x; void main() {{ {body} }}"), &[]).unwrap();
    }
}
