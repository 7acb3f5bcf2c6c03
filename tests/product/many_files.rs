//! `run` with `--out-dir`.

use crate::assert_has;
use crate::sandbox::Sandbox;

fn shader(name: &str) -> String {
    format!("@compute @workgroup_size(1) fn {name}() {{}}")
}

#[test]
fn a_bad_file_is_named_and_the_others_are_written_whatever_the_number_of_jobs() {
    let sandbox = Sandbox::new();
    (0..12).for_each(|index| {
        sandbox.write(&format!("in/{}/s{index}.wgsl", index % 3), shader(&format!("f{index}")))
    });
    sandbox.write("in/0/bad.wgsl", "fn (");
    sandbox.write("in/2/worse.spv", "no");
    sandbox.write("in/notes.txt", "");
    let [one, many] = ["1", "5"].map(|jobs| {
        let stderr = sandbox
            .expect(
                1,
                &format!("run in missing.wgsl -p optimize --to hlsl --out-dir out --jobs {jobs}"),
            )
            .stderr;
        let written: Vec<_> =
            sandbox.files_in("out").into_iter().map(|name| (sandbox.read(&name), name)).collect();
        std::fs::remove_dir_all(sandbox.folder.path().join("out")).unwrap();
        (stderr, written)
    });
    assert_eq!(one, many);
    let summary = "3 failed; 12 of 15 files written to out; 1 of other kinds skipped";
    assert_has(
        &one.0,
        &["in/0/bad.wgsl:1:", "in/2/worse.spv", "cannot read missing.wgsl", summary],
    );
    assert_eq!((one.1.len(), &*one.1[0].1), (12, "out/0/s0.hlsl"));
    assert_has(&one.1[0].0, &["void f0()"]);
}

#[test]
fn two_inputs_never_share_an_output() {
    let sandbox = Sandbox::new();
    for (path, name) in [
        ("a/x.wgsl", "first"),
        ("b/x.wgsl", "second"),
        ("a/y.wgsl", "third"),
        ("a/z.wgsl", "fourth"),
    ] {
        sandbox.write(path, shader(name));
    }
    sandbox.write("a/y.sir", "sir 1");
    sandbox.write("a/z.frag", "#version 450\nvoid main() {}");
    sandbox.write("a/z.comp", "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}");
    let stderr = sandbox.expect(0, "run a b/x.wgsl ./a/z.wgsl --out-dir out").stderr;
    let names = ["a/x.wgsl", "b/x.wgsl", "y.sir", "y.wgsl", "z.comp", "z.frag", "z"];
    assert_eq!(sandbox.files_in("out"), names.map(|name| format!("out/{name}.sir")));
    assert_has(sandbox.read("out/b/x.wgsl.sir"), &["fn second"]);
    assert_has(stderr, &["b/x.wgsl is written to out/b/x.wgsl.sir", "7 of 7 files"]);
}

#[test]
fn an_output_replaces_no_other_input_and_is_no_input_next_time() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.wgsl", shader("first"));
    sandbox.write("in/x.sir", "sir 1\n");
    sandbox.expect(0, "run in --out-dir in");
    assert_eq!(sandbox.read("in/x.sir"), "sir 1\n");
    for _ in 0..2 {
        assert_has(
            sandbox.expect(0, "run in --from wgsl --to wgsl --out-dir in/built").stderr,
            &["1 of 1 files"],
        );
    }
}

#[test]
fn several_inputs_need_a_folder_to_go_to() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    for (status, line, cause) in [
        (2, "run scene.wgsl scene.wgsl -o out.wgsl", "need --out-dir"),
        (2, "run .", "need --out-dir"),
        (2, "run scene.wgsl --out-dir out -o out.wgsl", "cannot be used with"),
        (2, "run - --out-dir out", "standard input has no name"),
        (2, "run . --out-dir out --jobs 0", "--jobs"),
        (1, "run empty --out-dir out", "there is no shader in empty"),
    ] {
        assert_has(sandbox.expect(status, line).stderr, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_lead_to_is_read_once() {
    let sandbox = Sandbox::new();
    sandbox.write("in/inner/a.wgsl", shader("a"));
    sandbox.write("elsewhere/b.wgsl", shader("b"));
    for (target, link) in [("..", "in/inner/up"), ("inner", "in/twin"), ("../elsewhere", "in/far")]
    {
        std::os::unix::fs::symlink(target, sandbox.folder.path().join(link)).unwrap();
    }
    sandbox.expect(0, "run in elsewhere --out-dir out");
    assert_eq!(sandbox.files_in("out"), ["out/far/b.sir", "out/inner/a.sir"]);
}
