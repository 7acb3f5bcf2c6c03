//! GLSL on the command line: macros, includes, stages and specialization constants.

use crate::assert_has;
use crate::sandbox::Sandbox;

/// A compute shader that stores `WORD`.
fn storing(directives: &str) -> String {
    format!(
        "#version 450\n{directives}\nlayout(local_size_x = 1) in;
        layout(binding = 0) buffer Result {{ uint word; }} result;
        void main() {{ result.word = WORD; }}"
    )
}

#[track_caller]
fn assert_stores(sandbox: &Sandbox, arguments: &str, word: u32) {
    let stdout = sandbox.expect(0, &format!("eval {arguments}")).stdout;
    let shown = stdout.split_once(" = ").unwrap().1;
    let last_number = shown.split(|c: char| !c.is_ascii_digit()).rfind(|it| !it.is_empty());
    assert_eq!(last_number.unwrap(), word.to_string());
}

#[test]
fn a_macro_is_1_unless_it_is_given_a_value() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", storing(""));
    assert_stores(&sandbox, "a.comp -D WORD", 1);
    assert_stores(&sandbox, "a.comp -DWORD=HALF*2 -D HALF=21", 42);
    assert_has(sandbox.expect(1, "run a.comp").stderr, &["a.comp:5:", "`WORD`"]);
    assert_has(sandbox.expect(2, "run a.comp -D 1st").stderr, &["expected NAME"]);
    assert_has(sandbox.expect(2, "run scene.wgsl -D WORD").stderr, &["apply to GLSL"]);
}

#[test]
fn an_include_is_found_beside_its_file_and_then_in_the_folders_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("src/a.comp", storing("#include \"lib\\outer.h\""));
    sandbox.write("src/lib/outer.h", "#include <word.h>");
    for (folder, word) in [(".", 1), ("src", 2), ("first", 3), ("second", 4)] {
        sandbox.write(&format!("{folder}/word.h"), format!("#define WORD {word}"));
    }
    assert_has(sandbox.expect(1, "run src/a.comp").stderr, &["outer.h:1:", "-I adds a folder"]);
    assert_stores(&sandbox, "src/a.comp -I first -I second", 3);
    assert_stores(&sandbox, "src/a.comp -I nowhere -Isecond", 4);
    sandbox.write("src/lib/word.h", "#include \"../word.h\"");
    assert_stores(&sandbox, "src/a.comp -I first", 2);

    let absolute = sandbox.path("word.h");
    sandbox.write("b.comp", storing(&format!("#include \"{}\"", absolute.display())));
    assert_has(sandbox.expect(1, "run b.comp").stderr, &["must be relative"]);
}

#[test]
fn a_pragma_gives_the_stage_and_parts_of_shaders_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.glsl", storing("#pragma shader_stage(compute)\n#include \"part.comp\""));
    sandbox.write("in/part.comp", "#include \"word.glsl\"");
    sandbox.write("in/word.glsl", "#define WORD 5");
    assert_stores(&sandbox, "in/a.glsl", 5);
    assert_has(sandbox.expect(2, "run in/word.glsl").stderr, &["cannot tell the stage"]);
    let stderr = sandbox.expect(0, "run in --out-dir out").stderr;
    assert_has(stderr, &["1 of 1 files written to out; 2 of other kinds skipped"]);
}

#[test]
fn specialization_constants_are_kept_or_said_to_be_frozen() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", storing("layout(constant_id = 70000) const uint WORD = 6;"));
    for output in ["frozen.spv", "frozen.hlsl"] {
        let stderr = sandbox.expect(0, &format!("run a.comp --deny-warnings -o {output}")).stderr;
        assert_has(stderr, &["note: a.comp: ", "frozen", "`WORD` (id 70000)"]);
    }
    assert_has(sandbox.expect(1, "eval frozen.spv --override 70000=9").stderr, &["no override"]);
    for flags in ["--keep-overrides -o kept.spv", "--override WORD=2 -o set.spv", "--to ir"] {
        assert_eq!(sandbox.expect(0, &format!("run a.comp {flags}")).stderr, "");
    }
    assert_stores(&sandbox, "kept.spv --override 70000=9", 9);
    assert_has(sandbox.expect(0, "run kept.spv -o again.spv").stderr, &["id 70000", "--keep-"]);

    sandbox.write("a.wgsl", "@id(1) override n = 1; @compute @workgroup_size(n) fn main() {}");
    assert_eq!(sandbox.expect(0, "run a.wgsl -o a.spv").stderr, "");
}

#[test]
fn debug_lines_name_the_files_of_the_source() {
    let sandbox = Sandbox::new();
    sandbox.write("a.comp", storing("#include \"helper.h\""));
    sandbox.write("helper.h", "uint helper(uint x) { return x * x; }");
    for (flag, has_names) in [("", false), (" --debug-lines", true)] {
        sandbox.expect(0, &format!("run a.comp -D WORD=helper(result.word) -o a.spv{flag}"));
        let bytes = std::fs::read(sandbox.path("a.spv")).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(["a.comp", "helper.h"].map(|name| text.contains(name)), [has_names; 2]);
    }
}

#[test]
fn a_sampler_that_moves_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.frag",
        "#version 450\nlayout(binding = 0) uniform sampler2D image;
        layout(location = 0) out vec4 color;
        void main() { color = texture(image, vec2(0.5)); }",
    );
    assert_has(sandbox.expect(0, "run a.frag --to wgsl").stderr, &["moved from 0:0 to 0:1"]);
}
