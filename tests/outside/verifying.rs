//! `--verify` and `reduce` on the corpus: no false alarm, few doubts, and wrong passes caught.

use std::time::Instant;

use shaderpass::analysis::OutputSlice;
use shaderpass::pipeline::Report;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv};

use crate::corpus::CORPUS;
use crate::shaders::{
    Shader, beyond_path, check_all, corpus_path, four_passes, hlsl_options_for, is_full,
    options_for, sample, tally,
};

/// What a report says of the least that was shown of any pass.
fn outcome_of(report: &Report) -> &'static str {
    let mut outcome = if report.changed() { "verified" } else { "unchanged" };
    for record in report.passes() {
        match &record.verdict {
            Some(Verdict::Inconclusive(reasons)) if !reasons[0].contains(" never r") => {
                return CANNOT_RUN;
            }
            Some(Verdict::Inconclusive(_) | Verdict::Partial(_)) => {
                outcome = "have changes that reached no output";
            }
            _ => {}
        }
    }
    outcome
}

const CANNOT_RUN: &str = "cannot be run";

/// The outcome of verifying a pipeline on each shader. Fails on a false alarm.
fn verify_all(
    shaders: &[&Shader],
    steps: impl Fn(&Module) -> PipelineBuilder + Sync,
) -> Vec<&'static str> {
    check_all(
        shaders,
        |shader| &shader.path,
        |shader| {
            let module = shader.read()?;
            let pipeline = steps(&module).verify(Verifier::new()).build().unwrap();
            let (_, report) = pipeline.transform(module).map_err(|error| error.to_string())?;
            Ok(outcome_of(&report))
        },
    )
}

/// Verifies a pipeline on the corpus, and fails if it decides too little.
fn verify_corpus(name: &str, steps: impl Fn(&Module) -> PipelineBuilder + Sync) {
    let is_quick = |shader: &&Shader| is_full() || shader.bytes.len() < 16 << 10;
    let shaders = sample(CORPUS.iter().filter(is_quick).collect(), 100);
    let counts = tally(&format!("shaders, with {name}:"), verify_all(&shaders, steps));
    assert!(10 * counts.get(CANNOT_RUN).unwrap_or(&0) <= shaders.len());
    assert!(2 * counts["verified"] > shaders.len() - counts.get("unchanged").unwrap_or(&0));
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn corpus_verifies_with_the_five_passes_and_the_spirv_lowering() {
    verify_corpus("the five passes and the SPIR-V lowering", |module| {
        let five = format!("{}, shader_io_spirv(layout=blocks)", four_passes("[0, 2]"));
        Pipeline::builder().pass(five).pass(spirv::lowering(&options_for(module)))
    });
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn corpus_verifies_with_the_hlsl_lowering() {
    verify_corpus("the HLSL lowering", |module| hlsl::lowering(&hlsl_options_for(module)));
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn corpus_verifies_with_optimize() {
    verify_corpus("optimize", |_| {
        Pipeline::builder().pass("optimize, inline_functions, remap_bindings, shader_io_spirv")
    });
}

#[test]
#[ignore = "needs the shaders beyond the corpus"]
fn vulkan_samples_from_beyond_verify_with_optimize() {
    let samples = Shader::sample_in(&beyond_path("khronos"), 30);
    let shaders: Vec<_> = samples.iter().filter(|shader| shader.read().is_ok()).collect();
    let counts = tally("Vulkan samples, with optimize:", verify_all(&shaders, |_| optimize()));
    assert!(3 * counts["verified"] > shaders.len());
}

fn bench() -> Vec<Shader> {
    Shader::sample_in(&corpus_path("bench"), usize::MAX)
}

/// Makes one instruction wrong, and leaves the module valid.
fn mutate(module: &mut Module, inst: Inst) -> Option<()> {
    use BinaryOp::*;
    let (op, operands) = (module.op(inst), module.operands(inst).to_vec());
    let (result, b) = (module.result(inst), module.before(inst));
    let ty = result.map(|result| b.ty(result));
    let new = match op {
        Op::Binary(operator) => {
            let pairs = [
                (Add, Sub),
                (Mul, Add),
                (Div, Mul),
                (Rem, Div),
                (Lt, Ge),
                (Gt, Le),
                (Eq, Ne),
                (BitAnd, BitOr),
                (BitXor, BitAnd),
                (Shl, Shr),
            ];
            let other = pairs.iter().find(|it| it.0 == operator).map(|it| it.1);
            b.binary(
                other.or(pairs.iter().find(|it| it.1 == operator).map(|it| it.0))?,
                operands[0],
                operands[1],
            )
        }
        Op::If | Op::BreakIf => {
            b.wrap_operand(inst, 0, |condition| b.not(condition));
            return Some(());
        }
        Op::Store | Op::Call(_) | Op::Builtin(_) | Op::Discard if result.is_none() => {
            b.remove(inst);
            return Some(());
        }
        Op::Unary(_) => operands[0],
        Op::Var | Op::Let => return None,
        _ => b.zero(ty.filter(|&ty| b.is_constructible(ty))?),
    };
    b.replace_uses(result?, new);
    module.validate().ok()
}

/// What becomes of the mutations of up to `most` evenly spaced instructions of a shader.
///
/// One counts if its instruction is in the [`OutputSlice`]. That has every store to a variable that
/// is read, so some that count change no result, and no input could catch them.
fn mutations_of(shader: &Shader, most: usize) -> Result<Vec<&'static str>, String> {
    let module = shader.read()?;
    let slice = module.analysis::<OutputSlice>();
    let reached = module.analysis::<CallGraph>().reachable_from(module.entry_points());
    let insts: Vec<_> = reached.into_iter().flat_map(|it| module.walk(module.body(it))).collect();
    let mut outcomes = Vec::new();
    for &inst in insts.iter().step_by(insts.len().div_ceil(most).max(1)) {
        let mut mutant = module.clone();
        if mutate(&mut mutant, inst).is_none() {
            continue;
        }
        outcomes.push(match (slice.contains(inst), Verifier::new().compare(&module, &mutant)) {
            (true, Err(_)) => "caught",
            (true, Ok(Verdict::Verified)) => "missed",
            (true, Ok(_)) => "missed, and not called verified",
            (false, Err(error))
                if error.to_string().contains("first difference: it ran to its end") =>
            {
                "outside the slice"
            }
            (false, Err(error)) => return Err(format!("outside the slice, and yet: {error}")),
            (false, Ok(_)) => "outside the slice",
        });
    }
    Ok(outcomes)
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_mutations_that_can_reach_an_output_are_caught() {
    let count = |outcomes: &[&str]| {
        let caught = outcomes.iter().filter(|&&it| it == "caught").count();
        (caught, outcomes.iter().filter(|&&it| it != "outside the slice").count())
    };
    let outcomes = check_all(
        &bench(),
        |shader| &shader.path,
        |shader| {
            let outcomes = mutations_of(shader, if is_full() { 100 } else { 12 })?;
            let (caught, all) = count(&outcomes);
            println!("{}: {caught} of {all}", shader.path.file_name().unwrap().display());
            Ok(outcomes)
        },
    )
    .concat();
    tally("mutations are", outcomes.iter().copied());
    let (caught, all) = count(&outcomes);

    assert!(all > 100 && 100 * caught >= 80 * all, "{caught} of {all}");
}

/// Turns each `a * b + c` into `c - a * b`: well typed, and wrong.
#[pass]
fn swap_differences(module: &mut Module) {
    module.rewrite(|b, op: Binary| {
        let is_product = b.def_as::<Binary>(op.lhs).is_some_and(|it| it.operator == BinaryOp::Mul);
        (op.operator == BinaryOp::Add && is_product).then(|| b.sub(op.rhs, op.lhs))
    });
}

/// Goes wrong at one kind of instruction that is rare, and far from the outputs.
#[pass]
fn misread_roots(module: &mut Module) {
    module.rewrite(|b, call: BuiltinCall| {
        (call.function == BuiltinFn::InverseSqrt).then(|| b.sqrt(call.args[0]))
    });
}

#[pass]
fn mistype_samples(module: &mut Module) {
    module.rewrite(|b, call: BuiltinCall| b.argument(&call, "coords"));
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_largest_shader_reduces_to_twenty_instructions() {
    let shaders = bench();
    let module = shaders.iter().max_by_key(|shader| shader.bytes.len()).unwrap().read().unwrap();
    for pass in ["swap_differences", "misread_roots", "mistype_samples"] {
        let (pipeline, start) = (
            Pipeline::builder().pass(pass).verify(Verifier::new()).build().unwrap(),
            Instant::now(),
        );
        let (small, error) = pipeline.reduce(&module).unwrap();
        println!(
            "{pass}: {} instructions to {} in {:.1?}",
            module.inst_count(),
            small.inst_count(),
            start.elapsed()
        );
        assert!(small.inst_count() <= 20 && error.pass() == Some(pass), "{error}\n{small}");
    }
}
