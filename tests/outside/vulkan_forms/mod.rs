//! spirv-val on what the IR has beyond WGSL.

#[path = "../../product/vulkan_forms/every_builtin.rs"]
pub mod every_builtin;

use std::process::Command;

use shaderpass::prelude::*;
use shaderpass::spirv::{self, WriteOptions};

use crate::checkers::{run, spirv_val, tool};
use crate::shaders::{Shader, check_all, corpus_path, sample, shader_paths};

#[test]
#[ignore = "needs spirv-val"]
fn every_builtin_that_is_written_is_valid() {
    let folder = tempfile::tempdir().unwrap();
    let mut count = 0;
    // The product's tests say which are refused.
    for example in every_builtin::examples() {
        let Ok(words) = spirv::write(&example.module) else { continue };
        let name = example.name.replace(['<', '>'], "_");
        assert!(name.starts_with(example.function.name()));
        std::fs::write(folder.path().join(format!("{name}.spv")), spirv::to_bytes(&words)).unwrap();
        count += 1;
    }
    assert!(count > 2 * BuiltinFn::ALL.len());
    // It takes a folder, which saves a process for each.
    let mut spirv_val = Command::new(tool("conda/bin/spirv-val"));
    if let Err(errors) = run(spirv_val.args(["--target-env", "vulkan1.1"]).arg(folder.path()), &[])
    {
        panic!("{errors}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn each_form_is_valid_with_overrides_frozen_and_kept() {
    let text = include_str!("../../product/vulkan_forms/forms.sir");
    let module = Module::parse_named("forms.sir", text).unwrap();
    for (keep_overrides, debug) in [(false, false), (true, false), (true, true)] {
        let mut options = WriteOptions::default();
        (options.keep_overrides, options.debug_lines, options.debug_names) =
            (keep_overrides, debug, debug);
        assert_eq!(spirv_val(&spirv::write_with(&module, &options).unwrap()), Ok(()));
    }
}

#[test]
#[ignore = "needs spirv-val and the corpus"]
fn overrides_of_the_corpus_are_valid_specialization_constants() {
    let mut paths = shader_paths(&corpus_path("tint-wgsl"));
    paths.retain(|path| std::fs::read_to_string(path).unwrap().contains("override "));
    let shaders: Vec<_> = sample(paths, 60).into_iter().map(Shader::load).collect();
    let mut options = WriteOptions::default();
    (options.keep_overrides, options.debug_lines) = (true, true);
    let outcomes = check_all(
        &shaders,
        |shader| &shader.path,
        |shader| match spirv::write_with(&shader.read()?, &options) {
            Ok(words) => spirv_val(&words).map(|()| true),
            Err(error) if error.message().contains("needs an entry point") => Ok(false),
            Err(error) => Err(error.to_string()),
        },
    );
    assert!(outcomes.iter().filter(|&&is_written| is_written).count() > 10);
}
