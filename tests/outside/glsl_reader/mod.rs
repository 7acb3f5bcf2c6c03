//! GLSL that we read must do what glslang's SPIR-V for it does, on lavapipe.

use std::path::{Path, PathBuf};

use shaderpass::{Includes, Module, Pipeline, ReadOptions, glsl, spirv};

use crate::checkers::glslang;
use crate::drop_in::{Case, Host, compare, compare_public, compare_with, random_programs};
use crate::shaders::{
    Shader, beyond_path, check_all, corpus_path, four_passes, is_full, options_for, tally,
};

const OWN_SHADERS: &str = "tests/outside/glsl_reader/shaders";

/// Reads a file whose includes are beside it or in `folder`.
pub fn read(path: &Path, text: &str, folder: Option<PathBuf>) -> Result<Module, String> {
    let mut options = ReadOptions::default();
    options.includes = Some(Includes::new(move |path, from| {
        let beside = Path::new(from).with_file_name(path);
        let found = match &folder {
            Some(folder) if !beside.exists() => folder.join(path),
            _ => beside,
        };
        let text = std::fs::read_to_string(&found).map_err(|error| error.to_string())?;
        Ok((found.display().to_string(), text))
    }));
    let read = glsl::read_with(&path.display().to_string(), text, &options);
    read.map(|(module, _)| module).map_err(|error| error.to_string())
}

fn written(module: &Module) -> Result<Vec<u32>, String> {
    spirv::write_with(module, &options_for(module)).map_err(|error| error.to_string())
}

fn translated(path: &Path, text: &str) -> Result<Vec<u32>, String> {
    written(&read(path, text, None)?)
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn each_glsl_case_does_what_glslangs_spirv_does() {
    let cases: Vec<_> = Case::all().iter().filter(|case| case.is_glsl()).collect();
    check_all(
        &cases,
        |case| &case.path,
        |case| case.judge_module(&read(&case.path, &case.text, None)?),
    );
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn each_part_of_the_language_does_what_glslangs_spirv_does() {
    let shaders = Shader::sample_in(Path::new(OWN_SHADERS), usize::MAX);
    check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let ours = translated(&shader.path, shader.text())?;
            compare(&glslang(&shader.path, &[])?, &ours)?.require_same()
        },
    );
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn specialization_constants_of_glsl_can_be_set_by_the_host() {
    let shader = Shader::load(Path::new(OWN_SHADERS).join("specialization.comp"));
    let module = read(&shader.path, shader.text(), None).unwrap();
    let mut options = options_for(&module);
    options.keep_overrides = true;
    let ours = spirv::write_with(&module, &options).unwrap();
    let constants = vec![(0, 5), (1, 1), (7, 4), (70000, 0.25_f32.to_bits())];
    let host = Host { constants, ..Host::default() };
    let original = glslang(&shader.path, &[]).unwrap();
    compare_with(&original, &ours, &host).unwrap().require_same().unwrap();
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn random_glsl_programs_give_glslangs_words() {
    let programs = random_programs(if is_full() { 0..200 } else { 0..16 });
    check_all(
        &programs,
        |program| &program.path,
        |program| {
            let module = glsl::read(&program.text, shaderpass::ir::Stage::Compute);
            let ours = written(&module.map_err(|error| error.to_string())?)?;
            compare(&program.original, &ours)?.require_same()
        },
    );
}

#[test]
#[ignore = "needs the corpus"]
fn every_glsl_file_of_the_corpus_reads() {
    let shaders = Shader::all_in(&corpus_path("naga/glsl"));
    check_all(&shaders, |shader| &shader.path, |shader| shader.read().map(drop));
}

/// What the samples use of the extensions that we refuse, and two includes that the data lacks.
const REFUSED: [&str; 7] = [
    "debug_fdm.glsl",
    "generate_fdm.glsl",
    "GL_ARB_sparse_texture2",
    "GL_ARM_tensors",
    "GL_EXT_buffer_reference",
    "GL_EXT_fragment_shading_rate",
    "GL_EXT_shader_quad_control",
];

#[test]
#[ignore = "needs the shaders beyond the corpus, glslang, the SPIR-V tools and lavapipe"]
fn real_glsl_from_beyond_takes_the_five_passes_and_replaces_glslangs_spirv() {
    let shaders = Shader::sample_in(&beyond_path("khronos-glsl"), 30);
    let folder = beyond_path("khronos-glsl/includes/glsl");
    let search = format!("-I{}", folder.display());
    let all_locations = format!("{:?}", Vec::from_iter(0..32));
    let passes = format!("{}, shader_io_spirv", four_passes(&all_locations));
    let passes: Pipeline = passes.parse().unwrap();
    let outcomes = check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let mut module = match read(&shader.path, shader.text(), Some(folder.clone())) {
                Ok(module) => module,
                Err(error) => {
                    let is_named = |name: &&str| error.contains(&format!("`{name}`"));
                    return REFUSED.into_iter().find(is_named).ok_or(error);
                }
            };
            passes.run(&mut module).map_err(|error| error.to_string())?;
            let preamble = "-P#extension GL_GOOGLE_include_directive : enable\n";
            let target =
                if shader.text().contains("GL_EXT_ray_query") { "vulkan1.2" } else { "vulkan1.1" };
            let original = glslang(&shader.path, &[&search, preamble, "--target-env", target])?;
            Ok(compare_public(shader, &original, &written(&module)?)?.as_str())
        },
    );
    let counts = tally("GLSL shaders:", outcomes);
    assert!(counts.contains_key("do the same"));
}
