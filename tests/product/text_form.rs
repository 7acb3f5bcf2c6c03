//! The `.sir` text form.

use shaderpass::prelude::*;

use crate::sandbox::Sandbox;
use crate::{assert_has, ir};

const FORMAT_1: &str = include_str!("../format_1/syntax.sir");

/// Files of format 1 must open in every later release. Add to that folder, and never edit it.
#[test]
fn files_of_format_1_print_back_as_they_are() {
    let files: Vec<_> = std::fs::read_dir("tests/format_1").unwrap().collect();
    assert!(files.len() >= 11);
    for file in files {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let after_comments = &text[text.find("sir 1\n").unwrap()..];
        assert_eq!(text.parse::<Module>().unwrap().to_string(), after_comments);
    }
}

#[test]
fn a_reproducer_of_format_1_still_fails_as_it_did() {
    let sandbox = Sandbox::new();
    sandbox.write("old.sir", include_str!("../format_1/reproducer.sir"));
    let outcome = sandbox.expect(1, "run old.sir --reproducer new.sir");
    assert_has(outcome.stderr, &["max=8)", "there is no entry point `gone`"]);
    assert_has(sandbox.read("new.sir"), &["// verify: seed=3, runs=4, tolerance=0.01"]);
}

#[test]
fn a_byte_order_mark_and_line_ends_change_nothing() {
    for end in ["\r\n", "\r", " // comment\r"] {
        let saved = format!("\u{feff}{}", FORMAT_1.replace('\n', end));
        assert_eq!(saved.parse::<Module>().unwrap().to_string(), FORMAT_1);
    }
}

#[test]
fn the_header_is_checked() {
    assert_has(
        "sir 2".parse::<Module>().unwrap_err(),
        &["this is format 2, but this shaderpass reads format 1"],
    );
    assert_has("fn f() {}".parse::<Module>().unwrap_err(), &["expected the header `sir 1`"]);
}

#[test]
fn any_name_survives() {
    for name in [
        "", "9", "fn", "vec3f", "a b", "\"\\", "a\nfn b", "x.1", "größe", "//", "default",
        "stride", "\u{1}",
    ] {
        let mut module = Module::new();
        for _ in 0..2 {
            let ty = module.add_struct(name, [Member::new(name, Type::U32)]);
            let function = module.add_function(name, Some(ty));
            module.rename_function(function, name);
            let param = module.add_param(function, name, ty);
            let b = module.at_start(function);
            b.return_value(b.let_(name, param));
        }
        let text = module.to_string();
        let again: Module = text.parse().unwrap();
        assert_eq!(again.to_string(), text);
        assert_eq!(again.function_name(again.functions()[1]), name);
    }
}

#[test]
fn the_alternate_form_keeps_numbers_across_edits() {
    let mut module = ir("fn f(%x: f32) -> f32 {\n%1: f32 = neg %x\nreturn %1\n}");
    let before = format!("{module:#}");
    let function = module.functions()[0];
    module.at_start(function).sqrt(2.0);
    assert_has(format!("{module:#}"), &before.lines().collect::<Vec<_>>());
}

#[test]
fn deep_blocks_need_no_stack() {
    let depth = shaderpass::limits::NESTING;
    let module = ir(&format!(
        "fn f(%c: bool) {{\n{}{}return\n}}",
        "if %c {\n".repeat(depth),
        "exit\n}\n".repeat(depth)
    ));
    assert_eq!(module.to_string().parse::<Module>().unwrap().inst_count(), 3 * depth + 1);
}

#[test]
fn deep_types_are_refused() {
    let text = format!("sir 1\n%x: {}u32{} = var", "array<".repeat(50_000), ", 1>".repeat(50_000));
    assert_has(
        text.parse::<Module>().unwrap_err(),
        &["types may nest 255 deep at most", "<ir>:2:"],
    );
}

#[test]
fn damaged_text_is_refused_or_read_but_never_panics() {
    let tokens: Vec<_> = FORMAT_1.split_inclusive([' ', '\n', '(', '<']).collect();
    let mut seed = 1_u64;
    let mut pick = || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % tokens.len()
    };
    let rounds = std::env::var("SHADERPASS_SEEDS").map_or(1500, |count| count.parse().unwrap());
    let mut accepted = 0;
    for _ in 0..rounds {
        let mut damaged = tokens.clone();
        let (place, other) = (pick(), pick());
        damaged[place] = if other % 5 == 0 { "" } else { tokens[other] };
        if let Ok(module) = damaged.concat().parse::<Module>() {
            let text = module.to_string();
            assert_eq!(text.parse::<Module>().unwrap().to_string(), text);
            // The writers may refuse what is valid, but may not panic on it either.
            let _ = (shaderpass::wgsl::write(&module), shaderpass_formats::naga31::export(&module));
            accepted += 1;
        }
    }
    assert!(0 < accepted && accepted < rounds);
}

#[test]
fn a_bad_byte_is_an_error_at_its_place_but_in_a_comment() {
    let read =
        |text: &[u8]| shaderpass::Format::from_path("a.sir".as_ref()).unwrap().read("a.sir", text);
    assert!(read(b"sir 1 // caf\xe9\nfn f() { return }").is_ok());
    for (text, place) in [
        (&b"sir 1\nfn caf\xe9() { return }"[..], "a.sir:2:7"),
        (b"sir 1\nfn \"caf\xe9\"() { return }", "a.sir:2:8"),
        (b"sir 1\nfn f() { ret\xe9rn }", "a.sir:2:13"),
    ] {
        crate::assert_has(read(text).unwrap_err(), &["this byte is not UTF-8", place]);
    }
    crate::assert_has(
        read(b"s\0i\0r\0 \x001\0").unwrap_err(),
        &["UTF-16 without a byte-order mark"],
    );
}
