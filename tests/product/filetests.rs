//! `tests/filetests`, and the harness that runs them.

use std::fs;

use shaderpass::prelude::*;
use shaderpass::testing::FileTests;

#[test]
fn built_in_passes_and_the_wgsl_writer_give_the_expected_text() {
    FileTests::new("tests/filetests").idempotent().run();
}

/// A guard is added again on each run, so these are not idempotent.
#[test]
fn lowering_passes_give_the_expected_text() {
    FileTests::new("tests/lowerings").run();
}

#[pass]
fn add_a_flag(module: &mut Module) {
    module.add_global("flag", AddressSpace::Private, Type::BOOL);
}

/// Why a folder with one such test fails. Accepting would rewrite the test, not fail it.
fn failure_of(text: &str, configure: fn(FileTests) -> FileTests) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("test.sir"), text).unwrap();
    let tests = configure(FileTests::new(folder.path()).accept(false));
    std::panic::catch_unwind(|| tests.run()).err().map(|panic| *panic.downcast().unwrap())
}

#[test]
fn a_different_result_fails_with_a_diff() {
    let message = failure_of(
        "// pipeline: add_a_flag\nsir 1\n// ---- expected ----\n// unchanged\n",
        |tests| tests,
    )
    .unwrap();
    assert!(
        message.contains("-// unchanged") && message.contains("+%flag: ptr<private, bool> = var"),
        "{message}"
    );
    assert!(message.contains("SHADERPASS_ACCEPT=1"), "{message}");
}

#[test]
fn a_pass_that_changes_its_own_output_is_not_idempotent() {
    let message = failure_of("// pipeline: add_a_flag\nsir 1\n", FileTests::idempotent).unwrap();
    assert!(message.contains("a second run changed the module"), "{message}");
}

#[test]
fn a_broken_test_is_never_accepted() {
    let message =
        failure_of("// pipeline: no_such_pass\nsir 1\n", |tests| tests.accept(true)).unwrap();
    assert!(message.contains("there is no pass `no_such_pass`"), "{message}");
}

#[test]
fn accepting_writes_a_test_that_passes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.wgsl");
    fs::write(&path, "// pipeline: add_a_flag\r\nfn f() {}").unwrap();
    FileTests::new(folder.path()).accept(true).run();
    let expected = "// pipeline: add_a_flag\nfn f() {}\n\n// ---- expected ----\nvar<private> flag: bool;\n\nfn f() {}\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    FileTests::new(folder.path()).accept(false).run();
}

#[test]
#[should_panic(expected = "there is no shader in")]
fn a_folder_without_tests_fails() {
    FileTests::new(tempfile::tempdir().unwrap().path()).run();
}
