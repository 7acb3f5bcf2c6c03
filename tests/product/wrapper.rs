//! The checks that `#[pass]` puts around a function.

use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use shaderpass::pass::{Remark, Subject};
use shaderpass::prelude::*;

use crate::{assert_has, ir};

const SHADER: &str = "fn f(%x: f32) -> f32 {\n%y: f32 = neg %x\nreturn %y\n}";

fn touch(module: &mut Module) {
    module.add_global("touched", AddressSpace::Private, Type::U32);
}

/// The error of a pipeline, which must leave the module as it was.
fn failure(pipeline: &str, text: &str) -> PassError {
    let mut module = ir(text);
    let before = (module.revision(), module.to_string());
    let error = pipeline.parse::<Pipeline>().unwrap().run(&mut module).unwrap_err();
    assert_eq!((module.revision(), module.to_string()), before);
    error
}

#[pass]
fn touches(module: &mut Module) {
    touch(module);
}

#[pass]
fn fails(module: &mut Module) -> PassResult {
    touch(module);
    Err(PassError::new("no luck"))
}

#[pass]
fn panics(module: &mut Module) {
    touch(module);
    panic!("at {}", 42);
}

#[pass]
fn miscompiles(module: &mut Module) {
    module.rewrite(|b, op: Unary| Some(b.not(op.operand)));
}

#[pass]
fn repairs(module: &mut Module) {
    module.rewrite(|_, op: Unary| Some(op.operand));
}

#[pass]
fn adds_a_let_unannounced(module: &mut Module) {
    module.at_end(module.root()).let_("x", 1);
}

#[pass(removes(ModuleScopeLets))]
fn claims_to_remove_lets(_: &mut Module) {}

fn has_a_global(module: &Module) -> PassResult {
    if module.globals().is_empty() { Err(PassError::new("there is no global")) } else { Ok(()) }
}

#[pass(requires(has_a_global))]
fn needs_a_global(module: &mut Module) {
    touch(module);
}

#[pass(ensures(has_a_global))]
fn promises_a_global(_: &mut Module) {}

#[test]
fn an_error_names_the_pass_and_rolls_back_the_whole_run() {
    let error = failure("touches, fails", SHADER);
    assert_eq!((error.pass(), error.message()), (Some("fails"), "pass `fails` failed: no luck"));
}

#[test]
fn a_panic_is_an_error() {
    assert_eq!(failure("touches, panics", SHADER).message(), "pass `panics` panicked: at 42");
}

#[test]
fn a_direct_call_is_checked_and_rolled_back_too() {
    let mut module = ir(SHADER);
    for pass in [fails, panics, miscompiles] {
        assert!(pass(&mut module).is_err());
        assert_eq!(module.to_string(), ir(SHADER).to_string());
    }
}

#[test]
fn invalid_ir_is_blamed_on_the_pass_and_its_line() {
    let error = failure("touches, miscompiles, touches", SHADER);
    assert_has(
        error,
        &[
            "pass `miscompiles` left invalid IR: invalid `not`",
            ">   %y: <invalid> = not %x",
            "built at tests/product/wrapper.rs:",
        ],
    );
}

#[test]
fn invalid_input_is_not_blamed_on_a_pass() {
    let mut module = ir(SHADER);
    module.add_function("empty", None);
    let error = pipeline![Touches::new()].unwrap().run(&mut module).unwrap_err();
    assert_eq!(error.pass(), None);
    assert_has(error, &["the input is invalid"]);
}

#[test]
fn an_undeclared_form_is_blamed_on_the_pass_and_its_line() {
    let error = failure("adds_a_let_unannounced", SHADER);
    assert_has(
        error,
        &[
            "left a form that it did not declare",
            "> %x: i32 = let 1i",
            "built at tests/product/wrapper.rs:",
            "declare `adds(ModuleScopeLets)`",
        ],
    );
}

#[test]
fn a_form_that_should_be_gone_is_blamed() {
    assert_has(
        failure("claims_to_remove_lets", "%x: u32 = let 1u"),
        &["it declares `removes(ModuleScopeLets)`"],
    );
}

#[test]
fn a_run_checks_the_forms_that_are_really_there() {
    assert_has(
        failure("touches", "%x: u32 = let 1u"),
        &["pass `touches` cannot run", "`allows(ModuleScopeLets)`"],
    );
    let mut module = ir(SHADER);
    promote_initializers(&mut module).unwrap();
    assert_eq!(touches(&mut module), Ok(()));
}

#[test]
fn conditions_are_checked_before_and_after() {
    assert_has(
        failure("needs_a_global", SHADER),
        &["failed its precondition `has_a_global`: there is no global"],
    );
    assert_has(failure("promises_a_global", SHADER), &["failed its postcondition `has_a_global`"]);
    assert!(
        "touches, needs_a_global, promises_a_global"
            .parse::<Pipeline>()
            .unwrap()
            .run(&mut ir(SHADER))
            .is_ok()
    );
}

#[pass]
fn miscompiles_and_repairs(module: &mut Module) -> PassResult {
    miscompiles(module)?;
    repairs(module)
}

#[test]
fn the_level_decides_where_invalid_ir_is_caught() {
    let passes = |text: &str| {
        [Validation::Off, Validation::Ends, Validation::Each, Validation::All].map(|level| {
            Pipeline::builder()
                .pass(text)
                .validation(level)
                .build()
                .unwrap()
                .run(&mut ir(SHADER))
                .is_ok()
        })
    };
    assert_eq!(passes("miscompiles"), [true, false, false, false]);
    assert_eq!(passes("miscompiles, repairs"), [true, true, false, false]);
    assert_eq!(passes("miscompiles_and_repairs"), [true, true, true, false]);
}

static COMPUTED: AtomicUsize = AtomicUsize::new(0);

struct Globals(u64);

impl Analysis for Globals {
    fn compute(module: &Module) -> Self {
        COMPUTED.fetch_add(1, Ordering::Relaxed);
        Self(module.globals().len() as u64)
    }
}

#[pass]
fn counts_globals(module: &mut Module, globals: &Globals) -> PassResult<u64> {
    module.count("globals", globals.0);
    module.remark(module.functions()[0], "counted");
    Ok(globals.0)
}

#[test]
fn an_analysis_is_kept_until_the_module_changes() {
    let pipeline: Pipeline =
        "counts_globals, counts_globals, touches, counts_globals".parse().unwrap();
    let report = pipeline.run(&mut ir(SHADER)).unwrap();
    assert_eq!(COMPUTED.load(Ordering::Relaxed), 2);
    assert_eq!(report.result::<CountsGlobals>(), Some(&1));
    assert_eq!(
        report.passes().iter().map(|record| record.changed).collect::<Vec<_>>(),
        [false, false, true, false]
    );
    assert_eq!(report.passes()[3].counters, [("globals".to_owned(), 1)]);
    assert_eq!(report.remarks().count(), 3);
    assert_has(report.remarks().next().unwrap(), &["counted", "<ir>:2:4"]);
}

#[pass]
fn warns(module: &mut Module, text: String) {
    module.warn(module.functions()[0], text);
}

#[pass]
fn warns_and_stops(module: &mut Module, how: String) -> PassResult {
    module.remark(module.functions()[0], "last words");
    match how.as_str() {
        "error" => fails(module),
        "panic" => panic!("on purpose"),
        "invalid" => miscompiles(module),
        inner => inner.parse::<Pipeline>()?.run(module).map(drop),
    }
}

fn texts<'a>(remarks: impl IntoIterator<Item = &'a Remark>) -> Vec<&'a str> {
    remarks.into_iter().map(Remark::text).collect()
}

#[test]
fn a_warning_is_a_remark_with_a_place_and_no_edit() {
    let mut module = ir(SHADER);
    module.remark(Subject::Module, "plain");
    warns(&mut module, "careful").unwrap();
    let remarks = module.take_remarks();
    assert_eq!(remarks.iter().map(Remark::is_warning).collect::<Vec<_>>(), [false, true]);
    assert_eq!(remarks[1].place().unwrap().to_string(), "<ir>:2:4");
    let report = pipeline![Warns::new("careful")].unwrap().run(&mut module).unwrap();
    assert_eq!((texts(report.warnings()), report.changed()), (vec!["careful"], false));
}

#[test]
fn remarks_outlive_a_failure_of_any_kind() {
    for how in ["error", "panic", "invalid"] {
        let error = failure(&format!("warns(text=first), warns_and_stops(how={how})"), SHADER);
        assert_eq!(texts(error.remarks()), ["first", "last words"], "{how}");

        let mut module = ir(SHADER);
        warns(&mut module, "first").unwrap();
        let error = warns_and_stops(&mut module, how).unwrap_err();
        assert_eq!(texts(error.remarks()), ["last words"], "{how}");
        assert_eq!(texts(&module.take_remarks()), ["first", "last words"], "{how}");
    }
    let unsettled = failure("repeat(warns(text=again), touches, max=2)", SHADER);
    assert_eq!(texts(unsettled.remarks()), ["again", "again"]);
}

#[test]
fn the_remarks_of_a_pipeline_inside_a_failing_pass_count_once() {
    let text = r#"warns_and_stops(how="warns(text=inner), warns_and_stops(how=error)")"#;
    assert_eq!(texts(failure(text, SHADER).remarks()), ["last words", "inner", "last words"]);
}

#[pass]
fn reads_a_number(_: &mut Module, #[option(default = "none")] path: PathBuf) -> PassResult<u8> {
    let number: u32 = std::fs::read_to_string(path)?.trim().parse()?;
    Ok(u8::try_from(number)?)
}

#[test]
fn a_pass_takes_a_path_and_passes_on_the_errors_of_the_standard_library() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a number, saved.txt");
    let text = pipeline![ReadsANumber::new().path(&path)].unwrap().to_string();
    assert_has(failure(&text, SHADER), &["pass `reads_a_number` failed: ", "os error"]);
    for (contents, cause) in [("many", "invalid digit"), ("300", "out of range")] {
        std::fs::write(&path, contents).unwrap();
        assert_has(failure(&text, SHADER), &[cause]);
    }
    std::fs::write(&path, "7\n").unwrap();
    let report = text.parse::<Pipeline>().unwrap().run(&mut ir(SHADER)).unwrap();
    assert_eq!(report.result::<ReadsANumber>(), Some(&7));
}

#[derive(Debug)]
struct BadSettings(serde_json::Error);

impl std::fmt::Display for BadSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the settings are bad")
    }
}

impl Error for BadSettings {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

#[pass]
fn reads_settings(module: &mut Module, json: String) -> Result<u32, Box<dyn Error>> {
    touch(module);
    match serde_json::from_str(&json).map_err(BadSettings)? {
        0 => Err(module.diagnose(module.insts(module.root())[0], "zero").into()),
        number => Ok(number),
    }
}

#[test]
fn a_pass_may_return_any_error() {
    assert_eq!(reads_settings(&mut ir(SHADER), "5"), Ok(5));
    let error = failure("reads_settings(json=x)", SHADER);
    assert_eq!(error.message(), "pass `reads_settings` failed: the settings are bad");
    assert_has(error, &["\n  = caused by: expected value"]);
    let error = failure("reads_settings(json=0)", SHADER);
    assert_eq!(error.message(), "pass `reads_settings` failed: zero");
    assert_has(error, &["%touched"]);
}
