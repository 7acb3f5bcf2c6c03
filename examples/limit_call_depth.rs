//! A pass with options, an analysis of its own and a postcondition:
//! `cargo run --example limit_call_depth`.

use std::error::Error;

use shaderpass::prelude::*;
use shaderpass::wgsl;

/// For each function, the length of the longest chain of calls that starts in it.
struct CallDepth(Table<Function, u32>);

impl Analysis for CallDepth {
    fn compute(module: &Module) -> Self {
        let (calls, mut depths) = (module.analysis::<CallGraph>(), Table::new());
        for &function in calls.callees_first() {
            depths[function] =
                calls.callees(function).iter().map(|&callee| depths[callee] + 1).max().unwrap_or(0);
        }
        Self(depths)
    }
}

#[derive(Clone, Copy, PartialEq, OptionValue)]
enum Reaction {
    Remark,
    Fail,
}

/// Removes the functions that nothing reaches, and checks how deep the others call.
#[pass(allows(any), ensures(all_are_reachable))]
fn limit_call_depth(
    module: &mut Module,
    /// The longest chain of calls that is allowed.
    #[option(default = 8)]
    max: u32,
    /// What to do about a longer one.
    #[option(default = Reaction::Fail)]
    reaction: Reaction,
    depths: &CallDepth,
) -> PassResult {
    for function in unreachable(module) {
        module.remove_function(function);
        module.count("functions removed", 1);
    }
    for entry in module.entry_points().into_iter().filter(|&entry| depths.0[entry] > max) {
        let message = format!("`{}` calls {} deep", module.function_name(entry), depths.0[entry]);
        if reaction == Reaction::Fail {
            return Err(PassError::new(message));
        }
        module.remark(entry, message);
    }
    Ok(())
}

fn unreachable(module: &Module) -> Vec<Function> {
    let reached = module.analysis::<CallGraph>().reachable_from(module.entry_points());
    module.functions().into_iter().filter(|function| !reached.contains(function)).collect()
}

fn all_are_reachable(module: &Module) -> PassResult {
    if unreachable(module).is_empty() {
        Ok(())
    } else {
        Err(PassError::new("an unreachable function is left"))
    }
}

const SHADER: &str = "
    fn leaf() {}
    fn middle() { leaf(); }
    fn spare() { middle(); }
    @compute @workgroup_size(1) fn main() { middle(); }";

fn main() -> Result<(), Box<dyn Error>> {
    let mut module = wgsl::read(SHADER)?;
    let pipeline: Pipeline = "limit_call_depth(max=1, reaction=remark)".parse()?;
    for remark in pipeline.run(&mut module)?.remarks() {
        eprintln!("{remark}");
    }
    print!("{}", wgsl::write(&module)?);
    Ok(())
}

#[test]
fn a_remark_lets_the_pass_finish() {
    let mut module = wgsl::read(SHADER).unwrap();
    LimitCallDepth::new().max(1).reaction(Reaction::Remark).run(&mut module).unwrap();
    assert_eq!(module.take_remarks()[0].text(), "`main` calls 2 deep");
    assert_eq!(module.find_function("spare"), None);
}

#[test]
fn a_failure_puts_the_removed_function_back() {
    let mut module = wgsl::read(SHADER).unwrap();
    let error = LimitCallDepth::new().max(1).run(&mut module).unwrap_err();
    assert_eq!(error.message(), "pass `limit_call_depth` failed: `main` calls 2 deep");
    assert!(module.find_function("spare").is_some());
}
