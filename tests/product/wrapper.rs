//! The checks that `#[pass]` puts around a function.

use std::sync::atomic::{AtomicUsize, Ordering};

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
