//! Which stages reach a function.

use shaderpass::prelude::*;
use shaderpass::wgsl;

#[test]
fn a_function_has_the_stages_of_all_that_reach_it() {
    let module = wgsl::read(
        "fn leaf() {} fn middle() { leaf(); } fn unused() { middle(); }
         @vertex fn place() -> @builtin(position) vec4f { leaf(); return vec4f(); }
         @fragment fn paint() { middle(); }
         @compute @workgroup_size(1) fn simulate() {}",
    )
    .unwrap();
    let calls = module.analysis::<CallGraph>();
    let stages = |name| calls.stages(module.find_function(name).unwrap());
    assert_eq!(stages("leaf"), [Stage::Vertex, Stage::Fragment]);
    assert_eq!(stages("middle"), [Stage::Fragment]);
    assert_eq!(stages("simulate"), [Stage::Compute]);
    assert_eq!(stages("unused"), []);
}
