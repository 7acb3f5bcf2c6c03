//! What shaders compute, and the IR that they become.

use std::fs;

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Format, spirv};

use super::{read, read_files};
use crate::assert_has;
use crate::fuzzing::{Noise, targets};

/// The numbers that a compute shader leaves in `o`.
#[track_caller]
fn check(declarations: &str, body: &str, expected: &[f64]) {
    let head = format!("layout(binding = 0) buffer Out {{ float o[{}]; }};", expected.len());
    let (module, _) =
        read("a.comp", &format!("{head}\n{declarations}\nvoid main() {{ {body} }}")).unwrap();
    let at = Binding { group: 0, binding: 0 };
    let outputs =
        Inputs::new().bytes(at, vec![0; 4 * expected.len()]).run(&module, "main").unwrap();
    assert_eq!(outputs.buffer(at).unwrap(), expected);
}

fn ir_of(name: &str, text: &str) -> String {
    read(name, text).unwrap().0.to_string()
}

/// The name and the text of each shader that the outside tests run.
fn whole_shaders() -> Vec<(String, String)> {
    let entries = fs::read_dir("tests/outside/glsl_reader/shaders").unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn each_part_of_the_language_reads_without_a_warning_and_can_be_written() {
    for (name, text) in whole_shaders() {
        let (module, warnings) = read_files(&[(&name, &text)]).unwrap();
        assert_eq!(warnings, [], "{name}");
        spirv::write(&module).unwrap();
    }
}

#[test]
fn spoiled_glsl_is_read_or_refused() {
    let rounds = if std::env::var_os("SHADERPASS_FULL").is_some() { 1500 } else { 25 };
    let mut noise = Noise(1);
    let mut outcomes = Vec::new();
    for (_, text) in whole_shaders() {
        for _ in 0..rounds {
            let spoiled = if noise.below(2) == 0 {
                noise.splice(text.as_bytes())
            } else {
                swap_words(&text, &mut noise).into_bytes()
            };
            let outcome = std::panic::catch_unwind(|| targets::glsl::read(&spoiled));
            outcomes
                .push(outcome.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&spoiled))));
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

/// Puts one word of a text in the place of another, which mostly keeps it parsing.
fn swap_words(text: &str, noise: &mut Noise) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words: Vec<_> =
        text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).collect();
    let [old, new] = [(); 2].map(|()| words[noise.below(words.len())]);
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    [&text[..start], new, &text[start + old.len()..]].concat()
}

#[test]
fn logical_operators_and_choices_skip_what_they_do_not_need() {
    let body = "int i = 0; bool no = o[0] > 0;
        o[0] = float(no && i++ == 0) + float(!no || i++ == 0) + (no ? i++ : i + 10);
        o[1] = i;";
    check("", body, &[11.0, 0.0]);
}

#[test]
fn cases_fall_through_the_default_too() {
    let pick = "int pick(int x) {
        int sum = 0;
        switch (x) { case 0: sum += 1; default: sum += 10; case 1: sum += 100; break; case 2: sum = 7; }
        return sum;
    }";
    check(pick, "for (int i = 0; i < 4; i++) o[i] = pick(i);", &[111.0, 100.0, 7.0, 110.0]);
}

#[test]
fn arguments_are_copied_in_and_out() {
    let functions = "int g = 1; void both(inout int a, inout int b) { a = 10; b += g; }";
    check(functions, "both(g, g); o[0] = g;", &[2.0]);
}

#[test]
fn the_overload_with_the_least_conversion_wins() {
    let functions = "int f(double x) { return 1; } int f(float x) { return 2; }
        int g(uint x, float y) { return 3; } int g(float x, int y) { return 4; }
        float abs(vec2 v) { return 5; }";
    let body = "o = float[](f(1), f(1.0lf), g(1, 1), abs(ivec2(1).x), abs(vec2(1)), abs(3u) / 2);";
    check(functions, body, &[2.0, 1.0, 4.0, 1.0, 5.0, 1.5]);
}

#[test]
fn constants_are_folded_before_they_are_rounded() {
    check("const float TINY = 1.00000001 - 1.0;", "o[0] = round(TINY * 1e8);", &[1.0]);
}

#[test]
fn global_initializers_run_in_order_before_main() {
    let globals = "int count; int next() { return ++count; } int a = next(); int b = a + next();";
    check(globals, "o[0] = a; o[1] = b;", &[1.0, 3.0]);
}

#[test]
fn a_macro_does_not_expand_itself() {
    let macros =
        "int x = 1;\n#define x (x + y)\n#define y (2 * x)\n#define F(a) a##0 + G\n#define G(a) a";
    check(
        &macros.replace("int x = 1;", "int x = 1, y = 5;"),
        "o[0] = x; o[1] = F(1)(2);",
        &[3.0, 12.0],
    );
}

#[test]
fn an_array_without_a_length_fits_its_highest_index() {
    let text = "void main() { gl_Position = vec4(0); gl_ClipDistance[2] = 1; }";
    assert_has(ir_of("a.vert", text), &["@builtin(clip_distances) gl_ClipDistance: array<f32, 3>"]);
    let text = "layout(binding = 0) uniform texture2D all[]; layout(location = 0) flat in int i;
        void main() { texelFetch(all[nonuniformEXT(i)], ivec2(0), 0); }";
    assert_has(ir_of("a.frag", text), &["binding_array<texture_2d<f32>>"]);
}

#[test]
fn a_builtin_output_that_never_runs_is_no_output() {
    let text = "void unused() { gl_FragDepth = 0.5; } void main() { return; gl_FragDepth = 1; }";
    assert!(!ir_of("a.frag", text).contains("frag_depth"));
}

#[test]
fn precise_reaches_back_through_variables_and_no_further() {
    let text = "layout(location = 0) in float x; layout(location = 0) out vec2 c;
        void main() { float a = x * x; a += x; precise float b = a / x; c = vec2(b, b - x); }";
    let (module, _) = read("a.frag", text).unwrap();
    let binaries = module.find_all::<Binary>();
    let marks: Vec<_> = binaries.iter().map(|binary| module.is_precise(binary.result)).collect();
    assert_eq!(marks, [true, true, true, false]);
}

#[test]
fn an_image_parameter_takes_the_format_of_its_argument() {
    let text = "layout(binding = 0, rgba8) uniform image2D target;
        void clear(writeonly image2D it) { imageStore(it, ivec2(0), vec4(0)); }
        void pass_on(writeonly image2D it) { clear(it); }
        void main() { pass_on(target); }";
    assert_has(
        ir_of("a.comp", text),
        &["fn clear(%it: texture_storage_2d<rgba8unorm, read_write>)"],
    );
}

#[test]
fn a_local_size_may_share_its_id_with_a_constant() {
    let text = "layout(local_size_x_id = 3) in; layout(constant_id = 3) const uint SIZE = 8; void main() {}";
    let (module, warnings) = read("a.comp", text).unwrap();
    assert_has(module, &["@id(3) %SIZE", "@workgroup_size(%SIZE, 1u, 1u)"]);
    assert_has(&warnings[0], &["`local_size_x` has the id of `SIZE`"]);
}

#[test]
fn the_authors_names_are_kept() {
    let text = "struct Light { float power; }; const float HALF = 0.5;
        float shade(Light light) { float dimmed = light.power * HALF; return dimmed * dimmed; }
        void main() {}";
    let wgsl = Format::Wgsl.write(&read("a.frag", text).unwrap().0).unwrap();
    let expected = ["const HALF", "fn shade(light: Light)", "let dimmed = light.power * HALF;"];
    assert_has(String::from_utf8(wgsl).unwrap(), &expected);
}
