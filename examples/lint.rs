//! A command line with a pass that warns, and returns what it found:
//! `cargo run --example lint -- run examples/scene.wgsl -p lint_products --results found.json`.

use std::collections::BTreeMap;

use shaderpass::prelude::*;

/// Warns of each multiplication, and returns how many each function has.
#[pass]
fn lint_products(
    module: &mut Module,
    /// Fail if there are more than this.
    most: Option<u32>,
) -> PassResult<BTreeMap<String, u32>> {
    let mut counts = BTreeMap::new();
    for op in module.find_all::<Binary>() {
        let Some(function) = module.function_of(op.inst) else { continue };
        if op.operator == BinaryOp::Mul {
            module.warn(op.inst, "a multiplication");
            module.count("products", 1);
            *counts.entry(module.function_name(function).to_owned()).or_default() += 1;
        }
    }
    let total: u32 = counts.values().sum();
    if most.is_some_and(|most| total > most) {
        return Err(format!("{total} multiplications are too many").into());
    }
    Ok(counts)
}

fn main() -> std::process::ExitCode {
    shaderpass::cli::main()
}
