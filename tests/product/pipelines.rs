//! Building pipelines by name and by type, and running them.

use std::collections::{BTreeMap, HashSet};

use shaderpass::pass::Registry;
use shaderpass::pipeline::Event;
use shaderpass::prelude::*;

use crate::{assert_has, ir};

#[derive(Clone, Debug, OptionValue)]
enum Rounding {
    TowardZero,
    Nearest,
}

#[pass]
#[allow(clippy::too_many_arguments, reason = "one option of each type")]
fn echo(
    _: &mut Module,
    #[option(default)] fast: bool,
    #[option(default = -1)] offset: i64,
    #[option(default = 0.5)] scale: f32,
    #[option(default = "main")] entry_name: String,
    #[option(default = [1, 2])] slots: Vec<u32>,
    #[option(default)] groups: BTreeMap<String, Vec<u8>>,
    #[option(default = Rounding::Nearest)] rounding: Rounding,
    stages: Option<HashSet<Stage>>,
) -> PassResult<String> {
    let stages = stages.map(|stages| stages.len());
    Ok(format!("{fast} {offset} {scale} {entry_name} {slots:?} {groups:?} {rounding:?} {stages:?}"))
}

fn parse(text: &str) -> Pipeline {
    text.parse().unwrap()
}

fn echoed(pipeline: &Pipeline) -> String {
    pipeline.run(&mut Module::new()).unwrap().result::<Echo>().unwrap().clone()
}

#[test]
fn options_have_their_defaults() {
    assert_eq!(echoed(&parse("echo")), "false -1 0.5 main [1, 2] {} Nearest None");
}

#[test]
fn options_of_each_type_parse_and_print_back() {
    let text = r#"echo(fast=true, offset=-7, scale=0.001, entry_name="a, \"b\"", slots=[], groups={a=[1], "b c"=[]}, rounding=toward_zero, stages=[compute, vertex])"#;
    let pipeline = parse(text);
    assert_eq!(
        echoed(&pipeline),
        r#"true -7 0.001 a, "b" [] {"a": [1], "b c": []} TowardZero Some(2)"#
    );
    assert_eq!(pipeline.to_string(), text);
    assert_eq!(echoed(&parse(&format!("{pipeline:#}"))), echoed(&pipeline));
}

#[test]
fn typed_passes_and_names_mean_the_same() {
    let typed =
        pipeline![Echo::new().entry_name("paint").slots([3]), repeat(PassMatrixByPointer::new())]
            .unwrap();
    let named =
        parse(" echo( entry-name = paint,\n slots=[3,], ), repeat(pass-matrix-by-pointer),");
    assert_eq!(
        typed.to_string(),
        "echo(entry_name=paint, slots=[3]), repeat(pass_matrix_by_pointer)"
    );
    assert_eq!(named.to_string(), typed.to_string());
}

/// Removes one variable in each run.
#[pass]
fn remove_one(module: &mut Module, #[option(default = 0)] keep: usize) {
    if let Some(&var) = module.globals().get(keep) {
        module.remove(module.def(var).unwrap());
    }
}

#[pass(after(RemoveOne))]
fn finish(_: &mut Module, _level: u32) {}

#[pass(before(RemoveOne))]
fn prepare(_: &mut Module) {}

#[pass(removes(ModuleScopeLets))]
fn forget_lets(_: &mut Module) {}

#[test]
fn mistakes_are_refused_with_the_cure() {
    for (text, expected) in [
        (
            "promote_initialisers",
            &["did you mean `promote_initializers`?", "`use my_passes as _;`"][..],
        ),
        ("echo(scael=1)", &["in `echo`: there is no option `scael`; did you mean `scale`?"]),
        ("echo(fast=true, fast=false)", &["the option `fast` is given twice"]),
        ("echo(offset=1.5)", &["the option `offset`: expected i64, but found `1.5`"]),
        ("echo(slots=3)", &["expected [u32, ...], but found `3`"]),
        ("echo(groups={a=[], a=[]})", &["the key `a` is given twice"]),
        (
            "echo(rounding=neerest)",
            &["expected one of toward_zero, nearest", "did you mean `nearest`?"],
        ),
        ("finish", &["the option `_level` must be given"]),
        (
            "truncate_interstage_variables",
            &["give exactly one of the options `locations` and `fragment`"],
        ),
        ("truncate_interstage_variables(locations=[], fragment=f)", &["give exactly one"]),
        (
            "promote_initializers, echo",
            &[
                "`echo` cannot run after `promote_initializers`",
                "move it before",
                "`allows(ModuleScopeLets)`",
            ],
        ),
        (
            "shader_io_spirv, truncate_interstage_variables(locations=[])",
            &["which adds ShaderIoVariables"],
        ),
        ("repeat(echo, promote_initializers)", &["`echo` cannot run after `promote_initializers`"]),
        (
            "finish(_level=1), remove_one",
            &["`finish` must run after `remove_one`; move `remove_one` before it"],
        ),
        (
            "remove_one, prepare",
            &["`prepare` must run before `remove_one`; move `remove_one` after it"],
        ),
        ("repeat(remove_one, prepare)", &["`prepare` must run before `remove_one`"]),
        ("repeat()", &["at least one pass"]),
        ("echo echo", &["expected `,` in the pipeline\n  | echo echo\n  |      ^"]),
        ("echo(fast)", &["expected `=` and a value"]),
        ("echo(entry_name=\"x", &["an end to this string"]),
        ("tidy_up(x=1)", &["is a preset, and has no options"]),
        ("ouroboros", &["the preset `ouroboros` includes itself"]),
        (&"repeat(".repeat(50_000), &["at most 32 levels"]),
    ] {
        assert_has(text.parse::<Pipeline>().unwrap_err(), expected);
    }
}

#[test]
fn orders_that_the_declarations_allow_are_built() {
    for text in [
        "finish(_level=1)",
        "prepare",
        "repeat(prepare, remove_one)",
        "remove_one, finish(_level=1), remove_one",
        "promote_initializers, forget_lets, echo",
        "",
    ] {
        assert_eq!(parse(text).to_string(), text);
    }
}

#[test]
fn one_of_is_checked_for_typed_passes_too() {
    let pass = TruncateInterstageVariables::new();
    assert_has(pass.run(&mut Module::new()).unwrap_err(), &["give exactly one"]);
    assert_has(Pipeline::builder().pass(pass).build().unwrap_err(), &["give exactly one"]);
}

fn three_variables() -> Module {
    ir("%a: ptr<private, u32> = var\n%b: ptr<private, u32> = var\n%c: ptr<private, u32> = var")
}

#[test]
fn repeat_runs_until_nothing_changes() {
    let mut module = three_variables();
    let report = parse("repeat(remove_one)").run(&mut module).unwrap();
    assert_eq!((report.passes().len(), module.globals().len()), (4, 0));
}

#[test]
fn repeat_has_a_bound() {
    let mut module = three_variables();
    assert_has(
        parse("repeat(remove_one, max=2)").run(&mut module).unwrap_err(),
        &["pass `remove_one` did not settle", "round 2"],
    );
    assert_eq!(module.globals().len(), 3);
}

#[test]
fn a_limit_stops_the_run_even_inside_repeat() {
    let mut module = three_variables();
    let report = Pipeline::builder()
        .repeat(RemoveOne::new())
        .limit(2)
        .build()
        .unwrap()
        .run(&mut module)
        .unwrap();
    assert_eq!((report.was_cut_short(), module.globals().len()), (true, 1));
}

#[test]
fn a_hook_sees_the_module_around_each_pass() {
    let mut seen = Vec::new();
    let outcome =
        parse("remove_one, fails").run_with_hook(&mut three_variables(), |event, module| {
            let (moment, pass) = match event {
                Event::Before(info) => ("before", info),
                Event::After(record) => ("after", record.info),
                Event::Failed(info, _) => ("failed", info),
                _ => unreachable!(),
            };
            seen.push(format!("{moment} {} {}", pass.name(), module.globals().len()));
        });
    assert!(outcome.is_err());
    assert_eq!(
        seen,
        ["before remove_one 3", "after remove_one 2", "before fails 2", "failed fails 3"]
    );
}

/// Shadows the built-in pass.
#[pass(name = "expand_glsl_builtins", allows(any))]
fn my_own_expansion(_: &mut Module) {}

#[preset]
fn tidy_up() -> PipelineBuilder {
    Pipeline::builder().pass("remove_one(keep=1)").pass(ExpandGlslBuiltins::new())
}

#[preset]
fn ouroboros() -> PipelineBuilder {
    Pipeline::builder().pass("tidy_up, ouroboros")
}

#[test]
fn a_users_pass_shadows_a_built_in_but_not_in_a_preset() {
    assert_eq!(format!("{:#}", parse("expand_glsl_builtins")), "product::expand_glsl_builtins");
    assert_eq!(
        parse("tidy-up").to_string(),
        "remove_one(keep=1), shaderpass::expand_glsl_builtins"
    );
    let registry = Registry::global();
    assert!(registry.is_shadowed(registry.find("shaderpass::expand_glsl_builtins").unwrap()));
}

#[test]
fn the_registry_is_sorted_and_knows_docs_and_places() {
    assert!(Registry::global().entries().is_sorted_by_key(|entry| entry.name()));
    let entry = Registry::global().find("remove_one").unwrap();
    assert_eq!(entry.doc(), "Removes one variable in each run.");
    assert!(entry.location().starts_with("tests/product/pipelines.rs:"));
}

#[test]
fn a_registry_can_be_filled_by_hand() {
    let mut registry = Registry::new();
    registry.add::<RemoveOne>().add::<Echo>().add::<Echo>();
    assert_eq!(
        registry.entries().iter().map(|entry| entry.name()).collect::<Vec<_>>(),
        ["echo", "remove_one"]
    );
    let builds = |text: &str| Pipeline::builder().pass(text).build_with(&registry).is_ok();
    assert_eq!([builds("echo"), builds("promote_initializers")], [true, false]);
}

#[test]
fn the_kept_locations_can_come_from_another_module() {
    let fragment =
        ir("@fragment fn paint(@location(3) %a: f32, @builtin(position) %p: vec4f) { return }");
    let mut vertex =
        ir("struct Out { @builtin(position) p: vec4f, @location(0) x: f32, @location(3) y: f32 }
        @vertex fn place() -> Out { return Out() }");
    TruncateInterstageVariables::new()
        .locations(fragment_locations(&fragment, "paint").unwrap())
        .run(&mut vertex)
        .unwrap();
    let locations: Vec<_> =
        vertex.outputs(vertex.entry_points()[0]).iter().map(|output| output.io.location).collect();
    assert_eq!(locations, [None, Some(3)]);
}
