//! Includes, options, and places across files and macros.

use shaderpass::prelude::*;
use shaderpass::{Format, ReadOptions, glsl};

use super::{read, read_files};
use crate::assert_has;

#[test]
fn an_error_in_an_included_file_points_into_it() {
    let main = "#version 450\n#include \"a.h\"\n#include <b.h>\nvoid main() {}";
    let files = [("main.frag", main), ("a.h", "int a;"), ("b.h", "\n\nint b = a + missing;")];
    assert_has(read_files(&files).unwrap_err(), &["b.h:3:13", "int b = a + missing;"]);
}

#[test]
fn instructions_keep_their_places_across_files_and_macros() {
    let main = "#version 450\n#include \"a.h\"\nvoid main() {\n  x = TWICE(x -\n    x);\n}";
    let header = "#define TWICE(a) 2 * \\\n (a)\nint x;\nint f() { return x / x; }";
    let (module, _) = read_files(&[("main.frag", main), ("a.h", header)]).unwrap();
    let place =
        |binary: &Binary| module.source().unwrap().place(module.origin(binary.inst)).unwrap();
    let places: Vec<_> =
        module.find_all::<Binary>().iter().map(|it| place(it).to_string()).collect();
    assert_eq!(places, ["a.h:4:18", "main.frag:4:13", "main.frag:4:7"]);
}

#[test]
fn an_error_inside_a_macro_shows_its_use_and_its_definition() {
    let error = read("a.frag", "#define BAD missing\nint x = BAD;").unwrap_err();
    assert_has(error, &["`missing`", "a.frag:3:9", "a.frag:2:9", "the macro is defined here"]);
}

#[test]
fn line_directives_rename_places() {
    assert_has(read("a.frag", "#line 40\n\nint x = y;").unwrap_err(), &["a.frag:41:9"]);
    assert_has(read("a.frag", "#line 7 \"b.slang\"\nint x = y;").unwrap_err(), &["b.slang:7:9"]);
}

#[test]
fn a_guarded_file_is_read_once() {
    let main = "#version 450\n#include \"a.h\"\n#include \"a.h\"\nvoid main() {}";
    for header in ["#pragma once\nint a;", "#ifndef A\n#define A\n#include \"a.h\"\nint a;\n#endif"]
    {
        let (module, _) = read_files(&[("main.frag", main), ("a.h", header)]).unwrap();
        assert_eq!(module.globals().len(), 1);
    }
}

#[test]
fn without_a_way_to_find_files_none_is_included() {
    let error = glsl::read("#version 450\n#include \"Cargo.toml\"", Stage::Vertex).unwrap_err();
    assert_has(error, &["cannot include `Cargo.toml`", "ReadOptions::includes"]);
}

#[test]
fn the_callers_macros_come_first_and_the_last_of_a_name_wins() {
    let mut options = ReadOptions::default();
    for (name, replacement) in [("X", "2"), ("TIMES(a)", "a * X"), ("X", "4")] {
        options.defines.push((name.into(), replacement.into()));
    }
    let text = "#version 450\nlayout(local_size_x = TIMES(3)) in; void main() {}";
    assert_has(glsl::read_with("a.comp", text, &options).unwrap().0, &["@workgroup_size(12u"]);
}

#[test]
fn the_stage_is_the_options_then_the_pragmas_then_the_names() {
    let stage = |name: &str, pragma: &str, stage| {
        let mut options = ReadOptions::default();
        options.stage = stage;
        let (module, _) = glsl::read_with(name, &format!("{pragma}\nvoid main() {{}}"), &options)?;
        Ok::<_, shaderpass::Diagnostic>(module.stage(module.entry_points()[0]).unwrap())
    };
    let pragma = "#pragma shader_stage(compute)";
    assert_eq!(stage("a.frag", pragma, Some(Stage::Vertex)), Ok(Stage::Vertex));
    assert_eq!(stage("a.frag", pragma, None), Ok(Stage::Compute));
    assert_eq!(stage("a.FRAG.glsl", "", None), Ok(Stage::Fragment));
    assert_has(stage("a.glsl", "", None).unwrap_err(), &["a.glsl", "#pragma shader_stage"]);
}

#[test]
fn files_as_editors_save_them_read_as_the_clean_ones_do() {
    let main = "#version 450\n/* Größe\n*/\n#include \"lib/a.h\"\n#if 0\nö\n#endif\nint line = __LINE__;\n\
        void main() { x = HALF; } // \\\n no code";
    let header = "#define HALF \\\n 0.5 // ö\nfloat x;";
    let ir = |main: &str, header: &str| {
        read_files(&[("a.frag", main), ("lib/a.h", header)]).unwrap().0.to_string()
    };
    let clean = ir(main, header);
    assert_has(&clean, &["var 8i"]);
    for line_end in ["\r\n", "\r"] {
        let saved = |text: &str| {
            format!("\u{feff}{}", text.replace('\n', line_end).replace("lib/", "lib\\"))
        };
        assert_eq!(ir(&saved(main), &saved(header)), clean);
    }
    let latin_1 = b"#version 450\n// Gr\xf6\xdfe\n#pragma parameter A \"\xe9\" 1\nvoid main() {}";
    assert_eq!(Format::Glsl(Stage::Vertex).read("a.vert", latin_1).unwrap().functions().len(), 1);
}
