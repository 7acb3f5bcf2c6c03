//! Every built-in pass and the text form, on seeded random modules.

use std::collections::BTreeSet;
use std::ops::Range;

use shaderpass::pass::Registry;
use shaderpass::prelude::*;
use shaderpass::testing::{check_random_modules, random_module};
use shaderpass::{hlsl, spirv, wgsl};

/// `SHADERPASS_SEEDS` asks for more.
fn seeds() -> Range<u64> {
    0..std::env::var("SHADERPASS_SEEDS").map_or(6, |count| count.parse().unwrap())
}

const FIVE: &str = "pass_workgroup_id_as_argument, pass_matrix_by_pointer, \
    truncate_interstage_variables(fragment=paint), promote_initializers, shader_io_spirv(layout=blocks)";

const ALONE: &[&str] = &[
    "eliminate_dead_code(resources=true)",
    "fold_constants",
    "fold_overrides(values={gain=0.5})",
    "forward_stores",
    "eliminate_common_subexpressions",
    "inline_functions",
    "pass_matrix_by_pointer, pass_by_value",
    "unroll_loops",
    "simplify_for_naga",
    "check_nan, count_coverage, printf_to_buffer",
    "port_to_webgpu",
    "specialize_pointer_arguments, split_buffer_accesses, address_buffers_by_byte, address_buffers_by_word",
    "remap_bindings(map={0:0=2:5})",
    "select_entry_point(name=paint)",
];

fn lowerings() -> [PipelineBuilder; 3] {
    let [mut flipping, mut keeping] = [(); 2].map(|()| spirv::WriteOptions::default());
    flipping.flip_y = true;
    keeping.keep_overrides = true;
    let for_hlsl = hlsl::lowering(&hlsl::WriteOptions::default());
    [spirv::lowering(&flipping), spirv::lowering(&keeping), for_hlsl]
}

#[track_caller]
fn check(steps: impl shaderpass::pipeline::IntoSteps) {
    assert!(check_random_modules(steps, seeds()) > 0, "no module was changed");
}

#[test]
fn the_five_passes_keep_results() {
    check(FIVE);
}

#[test]
fn each_optimization_keeps_results() {
    for &pass in ALONE {
        check(pass);
    }
    check("inline_functions, repeat(optimize)");
}

#[test]
fn each_lowering_keeps_results() {
    for lowering in lowerings() {
        check(lowering);
    }
}

#[test]
fn those_tests_leave_out_no_built_in_pass() {
    let others = ALONE.iter().chain([&FIVE]).map(|&pass| Pipeline::builder().pass(pass));
    let all = lowerings()
        .into_iter()
        .chain(others)
        .map(|steps| steps.build().unwrap().run(&mut random_module(0)).unwrap());
    let run = BTreeSet::from_iter(
        all.flat_map(|report| Vec::from_iter(report.passes().iter().map(|it| it.info.name()))),
    );
    let built_ins = Registry::global()
        .entries()
        .iter()
        .filter(|it| it.is_built_in() && it.pass_info().is_some());
    assert_eq!(run, built_ins.map(|it| it.name()).collect());
}

#[test]
fn text_parses_back_to_the_same_text_and_the_same_results() {
    for module in seeds().map(random_module) {
        let again: Module = module.to_string().parse().unwrap();
        assert_eq!(again.to_string(), module.to_string());
        assert_eq!(
            Verifier::new().runs(4).tolerance(0.0).compare(&module, &again),
            Ok(Verdict::Verified)
        );
    }
}

#[test]
fn wgsl_reads_back_with_the_same_results() {
    for module in seeds().map(random_module) {
        let again = wgsl::read(&wgsl::write(&module).unwrap()).unwrap();
        assert_eq!(Verifier::new().runs(4).compare(&module, &again), Ok(Verdict::Verified));
    }
}

#[test]
fn a_module_depends_on_its_seed_alone() {
    let text = |seed| random_module(seed).to_string();
    assert!(text(1) == text(1) && text(1) != text(2));
}
