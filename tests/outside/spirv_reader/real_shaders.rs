//! Public shaders, from several compilers.

use shaderpass::prelude::*;
use shaderpass::{Format, ReadOptions, spirv};

use super::read;
use crate::corpus::CORPUS;
use crate::drop_in::compare_public;
use crate::shaders::{
    Shader, beyond_path, check_all, four_passes, known_cause, options_for, tally,
};

/// What these shaders hold of the things that docs/spirv.md lists as refused.
const REFUSED: &[&str] = &[
    "buffer device addresses",
    "`OpTypeTensorARM`",
    "`OpImageSparseSampleExplicitLod`",
    "`ShadingRateKHR`",
    "`FragSizeEXT`",
    "`DerivativeGroupQuadsKHR`",
    "`DerivativeGroupLinearKHR`",
    "`RequireFullQuadsKHR`",
];

fn replace_after_five_passes(shader: &Shader) -> Result<&'static str, String> {
    let mut module = match spirv::read_with("in.spv", &shader.bytes, &ReadOptions::default()) {
        Ok((module, _)) => module,
        Err(error) => return known_cause(error, REFUSED),
    };
    let all_locations = format!("{:?}", Vec::from_iter(0..32));
    let passes = format!("{}, shader_io_spirv", four_passes(&all_locations));
    passes.parse::<Pipeline>().unwrap().run(&mut module).map_err(|error| error.to_string())?;
    let ours = spirv::write_with(&module, &options_for(&module));
    Ok(compare_public(shader, &shader.words(), &ours.map_err(|error| error.to_string())?)?.as_str())
}

fn check_folder(folder: &str, most: usize) {
    let shaders = Shader::sample_in(&beyond_path(folder), most);
    let outcomes = check_all(&shaders, |shader| &shader.path, replace_after_five_passes);
    let counts = tally(&format!("of {folder}:"), outcomes);
    assert!(2 * counts["do the same"] > shaders.len(), "too few were run");
}

#[test]
#[ignore = "needs the shaders beyond the corpus, the SPIR-V tools and lavapipe"]
fn vulkan_samples_from_beyond_are_replaced() {
    check_folder("khronos", 40);
}

#[test]
#[ignore = "needs the shaders beyond the corpus, the SPIR-V tools and lavapipe"]
fn rust_gpu_shaders_from_beyond_are_replaced() {
    check_folder("rust-gpu", 15);
}

#[test]
#[ignore = "needs the shaders beyond the corpus, the SPIR-V tools and lavapipe"]
fn tints_spirv_from_beyond_is_replaced() {
    check_folder("tint-spirv", 15);
}

/// What our SPIR-V cannot hold.
const NOT_WRITTEN: &[&str] = &["needs an entry point", "external textures"];

fn read_back(shader: &Shader) -> Result<&'static str, String> {
    let mut module = shader.read()?;
    let options = options_for(&module);
    let words = match spirv::write_with(&module, &options) {
        Ok(words) => words,
        Err(error) => return known_cause(error, NOT_WRITTEN),
    };
    let again = read(&words)?;
    let freeze = SubstituteOverrides::new().values(options.overrides);
    freeze.run(&mut module).map_err(|error| error.to_string())?;
    let verifier = Verifier::new().runs(if shader.format == Format::Wgsl { 4 } else { 2 });
    match verifier.steps(200_000).compare(&module, &again) {
        Ok(Verdict::Verified) => Ok("the same"),
        Ok(_) => Ok("the same as far as they run"),
        Err(difference) => Err(difference.to_string()),
    }
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn our_spirv_for_the_corpus_reads_back_with_the_same_results() {
    let counts = tally("read back:", check_all(&CORPUS, |shader| &shader.path, read_back));
    assert!(2 * counts["the same"] > CORPUS.len(), "too few were run");
}
