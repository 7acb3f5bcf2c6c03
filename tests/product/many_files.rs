//! `run` with `--out-dir`.

use shaderpass::Format;

use crate::assert_has;
use crate::sandbox::Sandbox;

fn shader(name: &str) -> String {
    format!("@compute @workgroup_size(1) fn {name}() {{}}")
}

#[test]
fn a_bad_file_is_named_and_the_others_are_written_whatever_the_number_of_jobs() {
    let sandbox = Sandbox::new();
    for index in 0..12 {
        sandbox.write(&format!("in/{}/s{index}.wgsl", index % 3), shader(&format!("f{index}")));
    }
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

/// A folder with a source of each format, among them SPIR-V from another compiler.
fn mixed_sources() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.wgsl", shader("first"));
    sandbox.write("in/deep/b.frag", "#version 450\nvoid main() {}");
    sandbox.write("in/c.sir", "sir 1\n@fragment fn c() { return }");
    let mut spirv = Format::Spirv.write(&shaderpass::wgsl::read(&shader("d")).unwrap()).unwrap();
    // The number of the generator.
    spirv[10] = 8;
    sandbox.write("in/d.spv", spirv);
    sandbox
}

#[test]
fn results_among_their_sources_are_not_read_and_replace_no_source() {
    for (to, result) in [("spirv", "in/a.spv"), ("wgsl", "in/a.wgsl.wgsl"), ("ir", "in/a.sir")] {
        let (sandbox, line) = (mixed_sources(), format!("run in --out-dir in --to {to}"));
        let sources = sandbox.contents_of("in");
        assert_has(sandbox.expect(0, &line).stderr, &["4 of 4 files", "its usual name is taken"]);
        let first = sandbox.contents_of("in");
        assert_eq!(first.len(), 8);
        assert!(sources.iter().all(|(name, bytes)| first[name] == *bytes), "{to}");

        let stderr = sandbox.expect(0, &line).stderr;
        assert_has(stderr, &["4 of 4 files", "4 results of an earlier run not read"]);
        assert_eq!(sandbox.contents_of("in"), first, "{to}");

        // As a wildcard names them.
        let mut top = sandbox.files_in("in");
        top.retain(|name| !name.starts_with("in/deep"));
        sandbox.expect(0, &format!("run {} --out-dir in --to {to}", top.join(" ")));
        assert_eq!(sandbox.contents_of("in"), first, "{to}");

        sandbox.write("in/a.wgsl", shader("edited"));
        sandbox.expect(0, &line);
        assert_has(sandbox.expect(0, &format!("run {result}")).stdout, &["fn edited"]);

        std::fs::remove_file(sandbox.path("in/a.wgsl")).unwrap();
        assert_has(sandbox.expect(0, &line).stderr, &["3 of 3 files"]);
        assert_eq!(sandbox.files_in("in").len(), 7);
    }
}

#[test]
fn results_in_one_format_are_no_sources_for_another() {
    let sandbox = mixed_sources();
    for to in ["spirv", "ir", "wgsl", "hlsl", "spirv"] {
        let stderr = sandbox.expect(0, &format!("run in --out-dir in --to {to}")).stderr;
        assert_has(stderr, &["4 of 4 files"]);
    }
    assert_has(sandbox.expect(0, "run in --out-dir elsewhere").stderr, &["16 of 16 files"]);
}

#[test]
fn a_source_that_is_not_read_is_not_replaced_either() {
    let sandbox = mixed_sources();
    sandbox.write("in/a.sir", "sir 1 // by hand");
    sandbox.expect(0, "run in --from wgsl --out-dir in");
    assert_eq!(sandbox.read("in/a.sir"), "sir 1 // by hand");
    assert_has(sandbox.read("in/a.wgsl.sir"), &["fn first"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_holds_nothing_up() {
    let sandbox = Sandbox::new();
    for name in ["a", "b"] {
        sandbox.write(&format!("in/{name}.wgsl"), shader(name));
    }
    assert!(sandbox.shell("mkdir out && mkfifo in/pipe.wgsl out/b.hlsl").status.success());
    for (status, line, cause) in [
        (0, "run in --out-dir out", "2 of 2 files written to out; 1 of other kinds skipped"),
        (1, "run in/pipe.wgsl in/a.wgsl --out-dir out", "in/pipe.wgsl: it is not a regular file"),
        (1, "run in --to hlsl --out-dir out", "out/b.hlsl: it is not a regular file"),
    ] {
        assert_has(sandbox.expect(status, line).stderr, &[cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_read_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("in/z/a.wgsl", shader("a"));
    // Permissions do not bind root, but no one can open a path of more than 4,096 bytes.
    let half = vec!["d".repeat(200); 12].join("/");
    let script = format!("mkdir -p in/{half} {half}/e && mv {} in/{half}", "d".repeat(200));
    assert!(sandbox.shell(&script).status.success());
    let stderr = sandbox.expect(1, "run in --out-dir out").stderr;
    assert_has(stderr, &["cannot read in/ddd", "1 failed; 1 of 1 files written"]);
    assert_eq!(sandbox.files_in("out"), ["out/z/a.sir"]);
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
