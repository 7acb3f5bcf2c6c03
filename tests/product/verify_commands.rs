//! `run --verify`, `eval` and `reduce`.

use crate::assert_has;
use crate::sandbox::Sandbox;

const SUM: &str = "
    @group(0) @binding(0) var<storage, read_write> words: array<i32>;
    override less = 1;
    fn unrelated(x: i32) -> i32 { return x * x + 3; }
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
        if words[id.x] > 0 { words[id.x] = unrelated(words[id.x]) - less; }
    }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_own_passes();
    sandbox.write("sum.wgsl", SUM);
    sandbox
}

#[test]
fn a_difference_names_the_pass_the_entry_point_the_seed_the_inputs_and_the_value() {
    let sandbox = sandbox();
    sandbox.expect(0, "run sum.wgsl -p commute");
    let stderr = sandbox
        .expect(1, "run sum.wgsl -p mobile,commute --verify -o out.wgsl --reproducer r.sir")
        .stderr;
    let parts = [
        "pass `commute` changed",
        "`main` gives another result with seed 0",
        "first difference: words[",
        "less = 1",
        "words (0:0) = [",
    ];
    assert_has(&stderr, &parts);
    assert!(!stderr.contains("inconclusive"), "{stderr}");
    assert_has(sandbox.expect(1, "run r.sir").stderr, &parts);

    // The same seed shows the same values under `eval`.
    let (was, is_now) = stderr
        .split_once("] was ")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .split_once(", and is now ")
        .unwrap();
    assert_has(sandbox.expect(0, "eval sum.wgsl --seed 0").stdout, &[was]);
    assert_has(sandbox.expect(0, "eval sum.wgsl --seed 0 -p commute").stdout, &[is_now]);
}

#[test]
fn right_passes_and_the_lowering_are_verified() {
    let stderr = sandbox()
        .expect(0, "run scene.wgsl -p pass_matrix_by_pointer --verify-strict -o a.spv")
        .stderr;
    assert_has(&stderr, &["verified: scene.wgsl: `pass_matrix_by_pointer`", "`shader_io_spirv`"]);
    assert!(!stderr.contains("inconclusive"), "{stderr}");
}

#[test]
fn what_cannot_be_run_is_a_warning_unless_strict() {
    let sandbox = sandbox();
    sandbox.write(
        "endless.wgsl",
        SUM.replace("if words", "loop {} if words")
            .replace("size(2)", "size(1)")
            .replace("loop {}", "while less == less {}"),
    );
    let stderr = sandbox.expect(0, "run endless.wgsl -p commute --verify-runs 1").stderr;
    assert_has(&stderr, &["warning", "`commute` is inconclusive", "step budget"]);
    assert!(!stderr.contains("verified"), "{stderr}");
    assert_has(
        sandbox.expect(1, "run endless.wgsl -p commute --verify-runs 1 --verify-strict").stderr,
        &["inconclusive"],
    );
}

#[test]
fn eval_shows_buffers_and_outputs() {
    let sandbox = sandbox();
    let line = "eval sum.wgsl --buffer 0:0=1,-2,0x10,4,5 --workgroups 2 --override less=4";
    assert_eq!(sandbox.expect(0, line).stdout, "words (0:0) = [0, -2, 255, 15, 5]\n");
    sandbox.write("words.bin", [2, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(
        sandbox.expect(0, "eval sum.wgsl --buffer 0:0=@words.bin").stdout,
        "words (0:0) = [6, 0]\n"
    );
    let painted = sandbox.expect(0, "eval scene.wgsl --entry paint --input 0=0.25").stdout;
    assert_eq!(painted, "@location(0) = (0.25, 0.25, 0.25, 0.25)\n");
    assert_has(
        sandbox.expect(2, "eval scene.wgsl").stderr,
        &["`place`, `paint`, `simulate`", "--entry"],
    );
    assert_has(
        sandbox.expect(1, "eval sum.wgsl --buffer 3:0=1").stderr,
        &["there is no buffer at 3:0", "sum.wgsl"],
    );
}

#[test]
fn reduce_writes_a_small_reproducer_of_each_kind_of_failure() {
    let sandbox = sandbox();
    for (pass, cause, most) in [
        ("commute", "changed what the shader computes", 6),
        ("broken", "left invalid IR", 6),
        ("unfinished", "panicked: this is not written yet", 1),
        ("select_entry_point(name=other)", "there is no entry point `other`", 1),
    ] {
        let stderr = sandbox.expect(0, &format!("reduce sum.wgsl -p {pass} -o small.sir")).stderr;
        assert_has(&stderr, &["reduced: from ", cause]);
        let small: shaderpass::Module = sandbox.read("small.sir").parse().unwrap();
        assert!(small.inst_count() <= most, "{small}");
        assert_has(sandbox.expect(1, "run small.sir").stderr, &[cause]);
    }
    assert_has(
        sandbox.expect(1, "reduce sum.wgsl -p mobile -o out.wgsl").stderr,
        &["nothing to reduce"],
    );
    assert_has(
        sandbox.expect(2, "reduce small.sir -o small.sir").stderr,
        &["would replace the input"],
    );
}
