//! The whole command line, with passes and a preset of one's own in it:
//! `cargo run --example own_command_line -- run examples/scene.wgsl -p mobile --print-changed`.

use shaderpass::prelude::*;

/// Rewrites `x > y` as `y < x`.
#[pass]
fn canonical_comparisons(module: &mut Module) {
    module.rewrite(|b, op: Binary| (op.operator == BinaryOp::Gt).then(|| b.lt(op.rhs, op.lhs)));
}

/// What our shaders need on phones.
#[preset]
fn mobile() -> PipelineBuilder {
    Pipeline::builder().pass(CanonicalComparisons::new()).pass(PassMatrixByPointer::new())
}

/// Has a bug, to show what the error and the reproducer look like.
#[pass]
fn broken(module: &mut Module) {
    module.rewrite(|b, op: Binary| Some(b.add(op.lhs, true)));
}

/// Leaves valid IR and wrong results, to show what `--verify` and `reduce` make of that.
#[pass]
fn commute(module: &mut Module) {
    module.rewrite(|b, op: Binary| (op.operator == BinaryOp::Sub).then(|| b.sub(op.rhs, op.lhs)));
}

/// Panics, to show the same.
#[pass]
fn unfinished(_module: &mut Module) {
    panic!("this is not written yet");
}

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
