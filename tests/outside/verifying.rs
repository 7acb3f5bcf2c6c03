//! `--verify` and `reduce` on the corpus: no false alarm, few doubts, and wrong passes caught.

use std::path::Path;
use std::time::Instant;

use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv};

use crate::corpus::CORPUS;
use crate::shaders::{Shader, check_all, four_passes, hlsl_options_for, options_for, tally};

/// Verifies a pipeline on every shader, and fails if it cannot decide for more than 5% of them.
fn verify_corpus(name: &str, steps: impl Fn(&Module) -> PipelineBuilder + Sync) {
    let outcomes = check_all(
        &CORPUS,
        |shader| &shader.path,
        |shader| {
            let module = shader.read()?;
            let pipeline = steps(&module).verify(Verifier::new()).build().unwrap();
            let (_, report) = pipeline.transform(module).map_err(|error| error.to_string())?;
            let doubt = report.passes().iter().find_map(|record| match &record.verdict {
                Some(Verdict::Inconclusive(reasons)) => {
                    Some(reasons[0].rsplit("`, ").next()?.to_owned())
                }
                _ => None,
            });
            Ok(doubt.unwrap_or(if report.changed() { "verified" } else { "unchanged" }.into()))
        },
    );
    let counts = tally(&format!("shaders, with {name}:"), outcomes.iter().map(String::as_str));
    let decided = counts["verified"] + counts.get("unchanged").unwrap_or(&0);
    assert!(20 * (outcomes.len() - decided) <= outcomes.len());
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

fn bench() -> Vec<Shader> {
    Shader::all_in(&Path::new(&std::env::var_os("SHADERPASS_CORPUS").unwrap()).join("bench"))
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

/// Prints the share caught of up to 100 evenly spaced mutations of each shader.
fn share_caught(label: &str, prepare: &str) -> f64 {
    let shaders = bench();
    let counts = check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let module = shader.after(prepare)?;
            let reached = module.analysis::<CallGraph>().reachable_from(module.entry_points());
            let insts: Vec<_> =
                reached.into_iter().flat_map(|it| module.walk(module.body(it))).collect();
            let (mut caught, mut all) = (0, 0);
            for &inst in insts.iter().step_by(insts.len().div_ceil(100).max(1)) {
                let mut mutant = module.clone();
                if mutate(&mut mutant, inst).is_some() {
                    all += 1;
                    caught += usize::from(Verifier::new().compare(&module, &mutant).is_err());
                }
            }
            println!("{}: {caught} of {all}", shader.path.file_name().unwrap().display());
            Ok((caught, all))
        },
    );
    let (caught, all) = counts.into_iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{caught} of {all} mutations are caught, {label}");
    caught as f64 / all as f64
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_mutations_are_caught() {
    // Some mutations are of dead code, and change nothing.
    assert!(share_caught("as written", "") > 0.4);
    assert!(share_caught("after `optimize`", "optimize") > 0.6);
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
