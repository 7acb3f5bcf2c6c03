//! What we make of SPIR-V must be able to replace it: the untouched original on lavapipe is the judge.

mod options;
mod real_shaders;

use std::path::Path;

use shaderpass::{Module, spirv};

use crate::checkers::{glslang, spirv_opt_fully};
use crate::drop_in::{Case, compare, random_programs};
use crate::shaders::{Shader, check_all, is_full, options_for};

/// GLSL that covers the language, part by part.
const GLSL_SHADERS: &str = "tests/outside/glsl_reader/shaders";

fn read(original: &[u32]) -> Result<Module, String> {
    spirv::read(&spirv::to_bytes(original)).map_err(|error| error.to_string())
}

fn written(module: &Module) -> Result<Vec<u32>, String> {
    spirv::write_with(module, &options_for(module)).map_err(|error| error.to_string())
}

fn check_replaces(original: &[u32]) -> Result<(), String> {
    let module = read(original)?;
    compare(original, &written(&module)?)?.require_same()?;
    let mut options = options_for(&module);
    options.optimize = true;
    let small = spirv::write_owned(module, &options).map_err(|error| error.to_string())?;
    let verdict = compare(original, &small).and_then(|verdict| verdict.require_same());
    verdict.map_err(|error| format!("with the option `optimize`: {error}"))
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn each_case_does_what_its_original_does() {
    let judge = |case: &Case| case.judge_module(&read(&case.original)?);
    check_all(Case::all(), |case| &case.path, judge);
}

#[test]
#[ignore = "needs the SPIR-V tools and lavapipe"]
fn forms_that_glslang_never_writes_do_what_their_originals_do() {
    let shaders = Shader::sample_in(Path::new("tests/outside/spirv_reader/shaders"), usize::MAX);
    check_all(&shaders, |shader| &shader.path, |shader| check_replaces(&shader.words()));
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn each_part_of_glsl_is_replaced_optimized_and_with_debug_information() {
    let shaders = Shader::sample_in(Path::new(GLSL_SHADERS), usize::MAX);
    check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let optimized = spirv_opt_fully(&glslang(&shader.path, &[])?)?;
            check_replaces(&optimized).map_err(|error| format!("optimized: {error}"))?;
            check_replaces(&glslang(&shader.path, &["-gVS", "--target-env", "vulkan1.3"])?)
        },
    );
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn random_programs_give_the_same_words_with_and_without_optimizing() {
    let programs = random_programs(if is_full() { 0..150 } else { 0..10 });
    check_all(
        &programs,
        |program| &program.path,
        |program| {
            check_replaces(&program.original)?;
            let optimized = spirv_opt_fully(&program.original)?;
            check_replaces(&optimized).map_err(|error| format!("optimized: {error}"))
        },
    );
}
