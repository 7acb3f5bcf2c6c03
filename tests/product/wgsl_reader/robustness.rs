//! Files as editors save them, files at the limits, and spoilt files.

use shaderpass::{limits, wgsl};

use super::TOUR;
use crate::fuzzing::{Noise, targets};

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let clean = TOUR.replace("\r\n", "\n");
    let expected = wgsl::read(&clean).unwrap().to_string();
    for line_end in ["\r\n", "\r", "\u{85}", "\u{2028}"] {
        let saved = format!("\u{feff}{}", clean.replace('\n', line_end).replace("    ", "\t"));
        assert_eq!(wgsl::read(&saved).unwrap().to_string(), expected);
    }
}

#[test]
fn what_is_just_below_the_limits_fits_a_small_stack() {
    let (depth, length) = (limits::NESTING - 2, limits::EXPRESSION_OPERATORS);
    let nest = |open: &str, inner: &str, close: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let bodies = [
        format!("_ = {};", nest("(", "x", ")", depth)),
        format!("_ = {};", nest("abs(1 + ", "x", ")", depth)),
        format!("_ = {};", nest("v[", "x", "]", depth)),
        format!("_ = {};", nest("c && (", "c", ")", depth)),
        format!("_ = {}x;", "- ".repeat(length)),
        format!("_ = x{};", " + x".repeat(length)),
        format!("_ = v{};", ".yx".repeat(length)),
        format!("_ = {}{};", nest("array(", "1", ")", 255), "[x]".repeat(255)),
        format!("var a: {};", nest("array<", "i32", ", 1>", 255)),
        nest("{", "", "}", depth),
        nest("if c {", "", "}", depth),
        nest("for (; c;) {", "", "}", depth),
        nest("switch x { default {", "", "}}", depth),
        format!("if c {{}}{}", " else if c {}".repeat(depth)),
        "return;".repeat(2 * depth),
    ];
    let read_all = move || {
        for body in bodies {
            let source = format!("fn f(x: i32, v: vec2i, c: bool) {{ {body} }}");
            let read = wgsl::read_with("deep.wgsl", &source, &Default::default());
            assert!(read.is_ok(), "{}: {}", &body[..30], read.unwrap_err().message());
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(read_all).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_of_constants_may_run_backwards() {
    let links: String = (0..20_000).map(|i| format!("const c{i} = c{} + 1;", i + 1)).collect();
    wgsl::read(&format!("const_assert c0 == 20000; {links} const c20000 = 0;")).unwrap();
}

#[test]
fn a_file_that_is_cut_short_anywhere_gives_no_panic() {
    let accepted =
        (0..TOUR.len()).step_by(3).filter(|&end| wgsl::read(&TOUR[..end]).is_ok()).count();
    assert!(0 < accepted && accepted < TOUR.len() / 6);
}

#[test]
fn spoilt_text_is_refused_or_valid() {
    let mut noise = Noise(1);
    let accepted = (0..300).filter(|_| targets::wgsl::read(&noise.splice(TOUR.as_bytes()))).count();
    assert!(0 < accepted && accepted < 300, "{accepted} were accepted");
}
