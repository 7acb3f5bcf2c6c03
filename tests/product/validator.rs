//! Each rule of the validator, broken. `tests/validator` has those that text can break: each case
//! there has its error on the offending line.

use shaderpass::prelude::*;

use crate::{assert_has, ir};

#[test]
fn each_case_is_refused_on_its_line() {
    let (mut cases, mut failures) = (0, Vec::new());
    for file in std::fs::read_dir("tests/validator").unwrap() {
        for case in
            std::fs::read_to_string(file.unwrap().path()).unwrap().split("// case: ").skip(1)
        {
            let (name, body) = case.split_once('\n').unwrap();
            let marked = body
                .lines()
                .enumerate()
                .find_map(|(line, text)| Some((line + 2, text.split_once("// error: ")?.1)));
            let (line, message) = marked.unwrap();
            match Module::parse_named("case", &format!("sir 1\n{body}")) {
                Err(error)
                    if error.message().contains(message)
                        && error.to_string().contains(&format!("case:{line}:")) =>
                {
                    cases += 1
                }
                outcome => failures.push(format!(
                    "{name}: expected {message:?} on line {line}, but got {outcome:?}"
                )),
            }
        }
    }
    assert!(failures.is_empty() && cases > 100, "{}", failures.join("\n\n"));
}

const TWO: &str = "
    fn f(%x: f32) -> f32 {
        %y: f32 = neg %x
        return %y
    }
    fn g(%z: f32) {
        %1: f32 = call f(%z)
        return
    }";

#[test]
fn a_use_of_a_removed_value_names_the_line_that_removed_it() {
    let mut module = ir(TWO);
    let line = line!() + 1;
    module.remove(module.find_all::<Unary>()[0].inst);
    assert_has(
        module.validate().unwrap_err(),
        &[
            "operand 0 was removed",
            "> ",
            "return %y",
            &format!("it was removed at {}:{line}:", file!()),
        ],
    );
}

#[test]
fn a_value_of_another_function_names_the_line_that_put_it_there() {
    let mut module = ir(TWO);
    let (neg, z) = (module.find_all::<Unary>()[0].inst, module.params(module.functions()[1])[0]);
    let line = line!() + 1;
    module.set_operand(neg, 0, z);
    assert_has(
        module.validate().unwrap_err(),
        &["belongs to another function", &format!("last changed at {}:{line}:", file!())],
    );
}

#[test]
fn a_use_before_its_definition_is_refused() {
    let mut module = ir(TWO);
    let neg = module.find_all::<Unary>()[0];
    module.before(neg.inst).abs(neg.result);
    assert_has(
        module.validate().unwrap_err(),
        &["invalid `abs`: operand 0 is not defined on every path", "the operand %y"],
    );
}

#[test]
fn a_call_to_a_removed_function_is_refused() {
    let mut module = ir(TWO);
    module.remove_function(module.functions()[0]);
    assert_has(module.validate().unwrap_err(), &["invalid `call`: `f` was removed"]);
}

#[test]
fn the_result_of_a_call_without_one_is_refused() {
    let mut module = ir(TWO);
    let [f, g] = module.functions()[..] else { panic!() };
    let b = module.at_start(f);
    b.let_("nothing", b.call(g, [1]));
    assert_has(module.validate().unwrap_err(), &["it is the result of an ill-typed request"]);
}

#[test]
fn a_capability_must_be_admitted() {
    let module = ir("%x: u32 = let 1u\n@location(0) %y: ptr<input, f32> = var");
    let lets = Capabilities::of(&[Capability::ModuleScopeLets]);
    assert_has(
        module.validate_with(Capabilities::NONE).unwrap_err(),
        &["needs the capability `ModuleScopeLets`", "> %x"],
    );
    assert_has(
        module.validate_with(lets).unwrap_err(),
        &["needs the capability `ShaderIoVariables`"],
    );
    assert_eq!(module.validate_with(Capabilities::ANY), Ok(()));
}

/// Spoils an instruction that it does not build, and that has been validated before.
#[pass]
fn spoil_old_code(module: &mut Module, way: u32) {
    let (neg, [f, g]) = (module.find_all::<Unary>()[0], [0, 1].map(|it| module.functions()[it]));
    match way {
        0 => {
            let truth = module.constant(true);
            module.set_operand(neg.inst, 0, truth);
        }
        1 => module.set_param_type(neg.operand, Type::U32),
        2 => module.set_result(f, Some(Type::I32), Io::NONE),
        3 => _ = module.add_param(f, "more", Type::F32),
        4 => module.move_to(neg.inst, Position::Start(module.body(g))),
        _ => module.remove(neg.inst),
    }
}

#[test]
fn an_instruction_that_was_valid_before_a_pass_is_still_checked_after_it() {
    let faults = ["neg", "neg", "return", "call", "return", "return"];
    for (way, op) in (0..).zip(faults) {
        let error = spoil_old_code(&mut ir(TWO), way).unwrap_err();
        assert_has(error, &["left invalid IR", &format!("invalid `{op}`")]);
    }
}
