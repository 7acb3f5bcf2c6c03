//! Each file of `tests/ui` makes one mistake, and gets one message. `TRYBUILD=overwrite` accepts new ones.

#[test]
fn each_mistake_is_refused_at_compile_time() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    if cfg!(feature = "wgsl-macro") {
        cases.compile_fail("tests/ui/wgsl/*.rs");
    }
}

#[test]
fn each_mistake_gives_one_message() {
    let folders = ["tests/ui", "tests/ui/wgsl"].map(|folder| std::fs::read_dir(folder).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let snapshots: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "stderr")).collect();
    assert!(snapshots.len() >= 25);
    for path in snapshots {
        let text = std::fs::read_to_string(&path).unwrap();
        let messages =
            text.lines().filter(|line| line.starts_with("error") || line.starts_with("warning"));
        assert_eq!(messages.count(), 1, "{}:\n{text}", path.display());
    }
}
