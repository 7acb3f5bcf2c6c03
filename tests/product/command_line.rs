//! The `shaderpass` command, and `examples/own_command_line.rs`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::assert_has;
use crate::sandbox::Sandbox;

#[test]
fn the_readmes_command_runs_the_five_passes() {
    let readme = include_str!("../../README.md");
    let pipeline =
        readme.split_once("run examples/scene.wgsl -p '").unwrap().1.split_once('\'').unwrap().0;
    let outcome = Sandbox::new().pipe(&["run", "scene.wgsl", "-p", pipeline], "");
    assert_eq!(outcome.status, 0);
    assert_has(outcome.stderr, &["warning: `workgroupBarrier` must be called in uniform"]);
    let effects = [
        "fn wait(%group: vec3u)",
        "%matrix: ptr<function, mat4x4f>",
        "call truncate_shader_output(",
        " = let array<vec2f, 3>(",
        "fn place()",
    ];
    assert_has(outcome.stdout, &effects);
}

#[test]
fn formats_follow_extensions_and_flags() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.expect(0, "run scene.wgsl -o scene.SIR").stdout, "");
    sandbox.expect(0, "run scene.SIR -o out.wgsl");
    assert_eq!(sandbox.read("out.wgsl"), sandbox.expect(0, "run scene.wgsl --to wgsl").stdout);
    assert_eq!(
        sandbox.read("scene.SIR"),
        sandbox.pipe(&["run", "-", "--from", "wgsl"], sandbox.read("scene.wgsl")).stdout
    );
}

#[test]
fn a_bad_shader_shows_its_file_line_and_source() {
    let sandbox = Sandbox::new();
    for (name, source, line) in [
        ("syntax.wgsl", "fn f() {\n    let x = ;\n}", "let x = ;"),
        ("type.wgsl", "fn f(a: f32, b: u32) {\n    let x = a + b;\n}", "let x = a + b;"),
        ("result.wgsl", "fn f(a: f32) -> u32 {\n    return a;\n}", "return a;"),
        ("condition.wgsl", "fn f(a: f32) {\n    if a {}\n}", "if a {}"),
        ("path.wgsl", "\nfn f(a: bool) -> u32 { if a { return 1; } }", "returns no value"),
        ("input.wgsl", "\n@fragment fn f(a: f32) {}", "a `@builtin` or a `@location`"),
        ("bad.frag", "#version 450\nvoid main() { float x = nothing; }", "float x = nothing;"),
        ("bad.sir", "sir 1\n%x: u32 = add 1u, 1i", "add 1u, 1i"),
    ] {
        sandbox.write(name, source);
        assert_has(
            sandbox.expect(1, &format!("run {name} -o out.wgsl")).stderr,
            &["error: ", &format!("{name}:2:"), line],
        );
    }
}

#[test]
fn unreadable_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.spv", [3, 2, 0x23, 7, 1, 2, 3, 4]);
    for (name, cause) in [("missing.wgsl", "cannot read"), ("noise.spv", "cannot read this SPIR-V")]
    {
        assert_has(sandbox.expect(1, &format!("run {name} -o out.wgsl")).stderr, &[name, cause]);
    }
}

#[test]
fn wrong_usage_exits_2_before_any_shader_is_read() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("run missing.wgsl -p no_such_pass -o out.wgsl", "there is no pass `no_such_pass`"),
        (
            "run missing.wgsl -p shader_io_spirv(layuot=blocks) -o out.wgsl",
            "did you mean `layout`?",
        ),
        (
            "run missing.wgsl -p shader_io_spirv -p pass_workgroup_id_as_argument -o out.wgsl",
            "cannot run after",
        ),
        ("run missing.wgsl --fast -o out.wgsl", "--fast"),
        ("run missing.txt -o out.wgsl", "give --from"),
        ("run missing.glsl -o out.wgsl", "give --from vert, frag or comp"),
        ("run missing.wgsl -o out.txt", "give --to"),
        ("run scene.wgsl --report out.wgsl -o out.wgsl", "two purposes"),
        ("explain nothing", "there is no pass `nothing`"),
    ] {
        assert_has(sandbox.expect(2, line).stderr, &[cause]);
    }
}

#[test]
fn spirv_is_the_same_on_every_run_and_follows_its_flags() {
    let sandbox = Sandbox::new();
    let written = |flags: &str| {
        sandbox.expect(0, &format!("run scene.wgsl {flags}-o out.spv"));
        fs::read(sandbox.folder.path().join("out.spv")).unwrap()
    };
    let plain = written("");
    assert_eq!((&plain[..4], &plain), (&[3, 2, 0x23, 7][..], &written("")));
    for flags in
        ["--entry place ", "--flip-y ", "--point-size ", "--debug-names ", "--no-clamp-indices "]
    {
        assert_ne!(written(flags), plain, "{flags}");
    }
    assert_has(
        sandbox.expect(0, "run scene.wgsl -o out.spv --print-pipeline").stderr,
        &["lowering: select_entry_point, "],
    );
    assert_has(
        sandbox.expect(2, "run scene.wgsl --point-size -o out.wgsl").stderr,
        &["do not apply to `wgsl`"],
    );
}

#[test]
fn entry_and_override_choose_a_variant() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sized.wgsl",
        "override width: u32; override tall = false;
        @compute @workgroup_size(width, 1u + u32(tall)) fn wide() {}
        @compute @workgroup_size(1) fn narrow() {}",
    );
    assert_has(
        sandbox.expect(1, "run sized.wgsl --to spirv").stderr,
        &["the override `width` needs a value", "sized.wgsl:1:"],
    );
    sandbox.expect(0, "run sized.wgsl --entry narrow -o out.spv");
    assert_has(
        sandbox.expect(1, "run sized.wgsl --entry wyde --to spirv").stderr,
        &["the module has `wide`, `narrow`", "sized.wgsl"],
    );
    assert_has(
        sandbox.expect(2, "run sized.wgsl --override width=many").stderr,
        &["`many` is not a number"],
    );
    let text =
        sandbox.expect(0, "run sized.wgsl --entry wide --override tall=true --to wgsl").stdout;
    assert_eq!(text, "override width: u32;\n\n@compute @workgroup_size(width, 2)\nfn wide() {}\n");
}

#[test]
fn what_an_override_makes_dead_goes_if_the_pipeline_optimizes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fog.wgsl",
        "@id(7) override FOG = true;
        override CLEAR = false;
        @group(0) @binding(0) var mist: texture_2d<f32>;
        fn haze(on: bool) -> vec4f { if on { return textureLoad(mist, vec2(0), 0); } return vec4f(1); }
        @fragment fn main() -> @location(0) vec4f {
            var color = haze(FOG);
            if FOG && !CLEAR { color *= textureLoad(mist, vec2(1), 0); }
            return color;
        }",
    );
    for format in ["wgsl", "hlsl", "sir", "spv --debug-names"] {
        let has_texture = |flags: &str| {
            sandbox.expect(0, &format!("run fog.wgsl {flags} -o variant.{format}"));
            let extension = format.split(' ').next().unwrap();
            let bytes = fs::read(sandbox.path(&format!("variant.{extension}"))).unwrap();
            String::from_utf8_lossy(&bytes).contains("mist")
        };
        assert!(!has_texture("-p optimize --override FOG=false"), "{format}");
        assert!(!has_texture("-p optimize --override 7=0 --entry main --verify"), "{format}");
        assert!(has_texture("-p optimize --override FOG=true"), "{format}");
        assert!(has_texture("--override FOG=false"), "{format}");
    }
    // The pipeline itself still sees the override.
    sandbox.expect(0, "run fog.wgsl -p optimize,substitute_overrides(values={CLEAR=1},keep_others=true) --override FOG=false");
}

#[test]
fn a_result_that_cannot_be_written_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    assert_has(
        sandbox.expect(1, "run scene.wgsl -p shader_io_spirv -o out.wgsl").stderr,
        &["WGSL cannot express input and output variables"],
    );
    assert_has(
        sandbox.expect(1, "run scene.wgsl -o nowhere/out.wgsl").stderr,
        &["cannot write nowhere/out.wgsl"],
    );
    assert_eq!(fs::read_dir(&sandbox.folder).unwrap().count(), 2);
}

#[test]
fn list_and_explain_show_what_passes_declare() {
    let sandbox = Sandbox::with_own_passes();
    let list = sandbox.expect(0, "list").stdout;
    assert!(list.lines().is_sorted());
    assert_has(
        list,
        &[
            "Rewrites `x > y` as `y < x`.",
            "(preset) What our shaders need",
            "pass_matrix_by_pointer ",
        ],
    );
    assert_has(
        sandbox.expect(0, "explain mobile").stdout,
        &["canonical_comparisons, pass_matrix_by_pointer"],
    );
    let page = sandbox.expect(0, "explain shader-io-spirv").stdout;
    assert_has(
        page,
        &[
            "layout = variables | blocks (default variables)",
            "adds(ShaderIoVariables)",
            "Defined at ",
        ],
    );

    let json: Vec<serde_json::Value> =
        serde_json::from_str(&sandbox.expect(0, "list --json").stdout).unwrap();
    let truncate =
        json.iter().find(|entry| entry["name"] == "truncate_interstage_variables").unwrap();
    assert_eq!(
        (&truncate["drops_outputs"], &truncate["options"][0]["type"]),
        (&true.into(), &"[u32, ...]".into())
    );
}

#[test]
fn debugging_flags_write_to_standard_error_alone() {
    let sandbox = Sandbox::with_own_passes();
    let outcome =
        sandbox.expect(0, "run scene.wgsl -p mobile --print-pipeline --print-changed --timings");
    assert_eq!(outcome.stdout, sandbox.expect(0, "run scene.wgsl -p mobile").stdout);
    let diff = [
        "+++ after pass_matrix_by_pointer",
        "\n-fn project(%matrix: mat4x4f",
        "\n+fn project(%matrix: ptr<",
    ];
    assert_has(&outcome.stderr, &diff);
    assert_has(
        &outcome.stderr,
        &["pipeline: canonical_comparisons, pass_matrix_by_pointer\n", " ms  unchanged", "total "],
    );
    assert!(
        !outcome.stderr.contains("after canonical_comparisons")
            && !outcome.stderr.contains('\u{1b}')
    );
}

#[test]
fn a_limit_finds_the_pass_that_fails() {
    let sandbox = Sandbox::with_own_passes();
    sandbox.expect(1, "run scene.wgsl -p mobile,broken --limit 3");
    assert_has(
        sandbox.expect(0, "run scene.wgsl -p mobile,broken --limit 2").stderr,
        &["the last was `pass_matrix_by_pointer`"],
    );
}

#[test]
fn a_failure_leaves_a_reproducer_that_fails_the_same_way() {
    let sandbox = Sandbox::with_own_passes();
    for (pass, parts) in [
        ("broken", ["left invalid IR", "built at examples/own_command_line.rs:"]),
        (
            "unfinished",
            ["panicked: this is not written yet", "it panicked at examples/own_command_line.rs:"],
        ),
    ] {
        let first =
            sandbox.expect(1, &format!("run scene.wgsl -p mobile,{pass} -o out.wgsl")).stderr;
        assert_has(&first, &parts);
        let path = first.trim_end().rsplit_once("to see this again: run ").unwrap().1;
        assert!(Path::new(path).starts_with(&sandbox.folder));
        assert_has(
            sandbox.read(path),
            &["shaderpass::pass_matrix_by_pointer, own_command_line::", "%matrix: mat4x4f"],
        );
        let error = first.lines().find(|line| line.starts_with("error")).unwrap();
        assert_has(sandbox.pipe(&["run", path], "").stderr, &[error]);
    }
}

#[test]
fn remarks_show_their_place() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "twice.wgsl",
        sandbox.read("scene.wgsl").replace("group = id;", "group = id; group = vec3u();"),
    );
    let stderr = sandbox.expect(0, "run twice.wgsl -p pass_workgroup_id_as_argument").stderr;
    assert_has(
        stderr,
        &["remark from `pass_workgroup_id_as_argument`: `group` stays", "twice.wgsl:36:"],
    );
}

#[test]
fn the_report_escapes_what_the_shader_names() {
    let sandbox = Sandbox::with_own_passes();
    sandbox
        .write("a&b.sir", "sir 1\nfn \"<script>\"(%m: mat2x2f) {\n%1: u32 = add 1u, 2u\nreturn\n}");
    sandbox.expect(1, "run a&b.sir -p mobile,broken --report page.html");
    let page = sandbox.read("page.html");
    assert_has(
        &page,
        &[
            "<h1>a&#38;b.sir",
            "class=\"new\">fn &#34;&#60;script&#62;",
            "3. broken</a><td class=\"failed\">",
        ],
    );
    assert!(!page.contains("<script") && !page.contains("://"));
}

const PRODUCTS: &str = "fn f(x: f32) -> f32 {\n    return x * 2;\n}\n@fragment fn main() {}";

fn with_lint() -> Sandbox {
    let sandbox = Sandbox::with_example("lint");
    sandbox.write("in/products.wgsl", PRODUCTS);
    sandbox.write("in/plain.wgsl", "@fragment fn main() {}");
    sandbox
}

fn results(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&sandbox.read("r.json")).unwrap()["inputs"].take()
}

#[test]
fn a_warning_fails_a_command_only_if_warnings_are_denied() {
    let sandbox = with_lint();
    let warning = ["warning: a multiplication", "products.wgsl:2:12", "the pass `lint_products`"];
    for command in ["run", "eval"] {
        let line = format!("{command} in/products.wgsl -p lint_products");
        assert_has(sandbox.expect(0, &line).stderr, &warning);
        let stderr = sandbox.expect(1, &format!("{line} --deny-warnings")).stderr;
        assert_has(&stderr, &warning);
        assert_has(&stderr, &["in/products.wgsl has 1 warning, which --deny-warnings refuses"]);
        sandbox.expect(0, &format!("{command} in/plain.wgsl -p lint_products --deny-warnings"));
    }
    sandbox.expect(1, "run in -p lint_products --deny-warnings --out-dir out");
    assert_eq!(sandbox.files_in("out"), ["out/plain.sir"]);
}

#[test]
fn what_a_failing_pass_said_is_shown_and_saved() {
    let sandbox = with_lint();
    let line = "run in/products.wgsl -p lint_products(most=0) --report page.html --results r.json";
    let stderr = sandbox.expect(1, line).stderr;
    assert_has(&stderr, &["failed: 1 multiplications are too many"]);
    assert_eq!(stderr.matches("warning: a multiplication").count(), 1);
    assert_has(sandbox.read("page.html"), &["warning: a multiplication"]);
    let input = &results(&sandbox)[0];
    assert_eq!(input["passes"][0]["warnings"][0]["text"], "a multiplication");
    assert_has(&input["error"], &["too many"]);
}

#[test]
fn results_hold_what_each_pass_returned_counted_and_said() {
    let sandbox = with_lint();
    sandbox.expect(
        0,
        "run in/products.wgsl -p lint_products,fold_constants --results r.json -o o.sir",
    );
    let place = json!({ "file": "in/products.wgsl", "line": 2, "column": 12 });
    let lint = json!({
        "name": "lint_products",
        "changed": false,
        "result": { "f": 1 },
        "counters": { "products": 1 },
        "remarks": [],
        "warnings": [{ "text": "a multiplication", "place": place }],
    });
    let input = &results(&sandbox)[0];
    assert_eq!((&input["input"], &input["output"]), (&json!("in/products.wgsl"), &json!("o.sir")));
    assert_eq!((&input["passes"][0], input["passes"][1].get("result")), (&lint, None));

    sandbox.write("in/bad.wgsl", "fn (");
    sandbox.expect(1, "run in -p lint_products --results r.json --out-dir out");
    let inputs = results(&sandbox);
    assert!(inputs[0]["error"].is_string());
    assert_eq!((&inputs[1]["passes"][0]["result"], &inputs[2]["passes"][0]), (&json!({}), &lint));
}

#[test]
fn a_built_in_pass_has_its_result_saved_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", "@group(0) @binding(1) var s: sampler;");
    sandbox.expect(0, "run a.wgsl -p remap_bindings(map={0:1=2:3}) --results r.json");
    assert_eq!(results(&sandbox)[0]["passes"][0]["result"], json!({ "0:1": "2:3" }));
}

#[test]
fn results_replace_no_shader() {
    let sandbox = Sandbox::new();
    for (status, line, cause) in [
        (2, "run scene.wgsl --results scene.wgsl", "two purposes"),
        (2, "run scene.wgsl --results out.wgsl -o out.wgsl", "two purposes"),
        (2, "run . --results out.wgsl --out-dir out", "two purposes"),
        (2, "run scene.wgsl --results -", "give -o"),
        (1, "run scene.wgsl --results nowhere/r.json -o out.wgsl", "cannot write nowhere/r.json"),
    ] {
        assert_eq!(sandbox.expect(status, line).stderr.matches(cause).count(), 1, "{line}");
    }
}
