//! Adds a resource and returns a result: `cargo run --example count_calls`.

use std::collections::BTreeMap;

use shaderpass::prelude::*;
use shaderpass::{Diagnostic, wgsl};

/// Counts the calls of each function in a new buffer, and returns the slot of each.
///
/// WebGPU lets only compute and fragment shaders write to a buffer.
#[pass(changes_behavior)]
pub fn count_calls(module: &mut Module, group: u32) -> PassResult<BTreeMap<String, u32>> {
    let counter = module.atomic_type(Scalar::U32);
    let counters = module.array_type(counter, ArrayLength::Runtime);
    let counts = module.add_resource("call_counts", group, counters);
    let mut slots = BTreeMap::new();
    for (slot, function) in (0..).zip(module.functions()) {
        let b = module.at_start(function);
        b.atomic_add(b.access(counts, [slot]), 1);
        slots.insert(b.function_name(function), slot);
    }
    Ok(slots)
}

const SHADER: &str = "
    @group(0) @binding(0) var<storage, read_write> out: u32;
    fn next(x: u32) -> u32 { return x + 1u; }
    @compute @workgroup_size(1) fn main() { out = next(next(out)); }";

fn main() -> Result<(), Diagnostic> {
    let mut module = wgsl::read(SHADER)?;
    let slots = count_calls(&mut module, 0)?;
    print!("// {slots:?}\n{}", wgsl::write(&module)?);
    Ok(())
}

#[test]
fn each_function_counts_in_its_own_slot() {
    let mut module = wgsl::read(SHADER).unwrap();
    let report = pipeline![CountCalls::new(0)].unwrap().run(&mut module).unwrap();
    let slots = BTreeMap::from([("next".to_owned(), 0), ("main".to_owned(), 1)]);
    assert_eq!(report.result::<CountCalls>(), Some(&slots));
    let result = wgsl::write(&module).unwrap();
    for text in [
        "@group(0) @binding(1) var<storage, read_write> call_counts: array<atomic<u32>>;",
        "-> u32 {\n    atomicAdd(&call_counts[0], 1u);",
        "fn main() {\n    atomicAdd(&call_counts[1], 1u);",
    ] {
        assert!(result.contains(text), "{result}");
    }
}
