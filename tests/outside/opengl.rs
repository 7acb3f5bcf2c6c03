//! Our GLSL, judged by glslang and run on lavapipe.

use std::process::Command;

use shaderpass::prelude::*;
use shaderpass::{glsl, msl};

use crate::cases::{check_expectations, check_words};
use crate::checkers::{glslang_text, run, tool};
use crate::corpus::CORPUS;
use crate::lavapipe::compute_words;
use crate::shaders::{Shader, check_all, known_cause, options_for, tally};

/// What the corpus holds and GLSL ES 3.10 lacks, or naga cannot write in it.
const NOT_IN_GLSL: &[&str] = &["the GLSL writer does not support", "naga cannot hold"];

fn options_of(module: &Module, version: &str) -> glsl::WriteOptions {
    let (like, mut options) = (options_for(module), glsl::WriteOptions::default());
    (options.overrides, options.validation) = (like.overrides, like.validation);
    options.version = version.parse().unwrap();
    options
}

/// One process takes all the texts, since glslang is slow to start. Gives what it says of each.
fn glslangs_errors(outputs: &[&glsl::Output]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let name = |index: usize| {
        format!("{index}.{}", shaderpass::Format::Glsl(outputs[index].stage).extension())
    };
    for (index, output) in outputs.iter().enumerate() {
        std::fs::write(folder.path().join(name(index)), &output.text).unwrap();
    }
    let mut command = Command::new(tool("conda/bin/glslangValidator"));
    let outcome = run(command.args((0..outputs.len()).map(name)).current_dir(&folder), &[]);
    let said = outcome.map_or_else(|error| error, |_| String::new());
    let mut errors = vec![None; outputs.len()];
    let mut current = 0;
    for line in said.lines().map(|line| line.trim_start_matches("exit status: 2: ")) {
        match line.split_once('.').and_then(|(index, _)| index.parse().ok()) {
            Some(index) => current = index,
            None if line.starts_with("ERROR") => _ = errors[current].get_or_insert(line.to_owned()),
            None => {}
        }
    }
    assert_eq!(said.is_empty(), errors.iter().all(Option::is_none), "{said}");
    errors
}

fn check_corpus(version: &str, least_share: usize) {
    let write = |shader: &Shader| {
        let (module, mut outputs) = (shader.read()?, Vec::new());
        for entry in [Stage::Vertex, Stage::Fragment].map(|it| module.entry_points_of(it)).concat()
        {
            let mut options = options_of(&module, version);
            options.entry = Some(module.function_name(entry).to_owned());
            outputs.push(match glsl::write_with(&module, &options) {
                Ok(output) => Ok(output),
                Err(error) => {
                    Err(known_cause(&error, NOT_IN_GLSL).map(|_| error.message().to_owned())?)
                }
            });
        }
        Ok(outputs)
    };
    let all = check_all(&CORPUS, |shader| &shader.path, write);
    tally("refused:", all.iter().flatten().filter_map(|it| it.as_ref().err().map(String::as_str)));
    let with_paths = CORPUS
        .iter()
        .zip(&all)
        .flat_map(|(shader, own)| own.iter().flatten().map(move |it| (shader, it)));
    let (shaders, outputs): (Vec<_>, Vec<_>) = with_paths.unzip();
    let judged: Vec<_> = shaders.into_iter().zip(glslangs_errors(&outputs)).collect();
    check_all(&judged, |(shader, _)| &shader.path, |(_, error)| error.clone().map_or(Ok(()), Err));
    let count = all.iter().flatten().count();
    println!("glslang accepts {} of {count} entry points as {version}", outputs.len());
    assert!(100 * outputs.len() >= least_share * count);
}

#[test]
#[ignore = "needs the corpus, spirv-as and glslang"]
fn glslang_accepts_the_corpus_as_glsl_es_310() {
    check_corpus("310es", 50);
}

#[test]
#[ignore = "needs the corpus, spirv-as and glslang"]
fn glslang_accepts_the_corpus_as_glsl_es_300() {
    check_corpus("300es", 20);
}

#[test]
#[ignore = "needs glslang, lavapipe and spirv-val"]
fn every_case_computes_its_words_as_glsl() {
    // GLSL ES has only numbers of 32 bits.
    let is_for_glsl = |case: &Shader| !case.is_among(&["wide_and_narrow_bits.wgsl"]);
    check_expectations("as GLSL", is_for_glsl, |case, expected| {
        let module = case.read()?;
        let mut options = options_of(&module, "310es");
        options.entry = Some("main".into());
        let output = glsl::write_with(&module, &options).map_err(|error| error.to_string())?;
        check_words(&compute_words(&glslang_text("comp", &output.text)?)?, expected)
    });
}

/// No Metal compiler runs on Linux, so this shows only that it is written or refused by name.
#[test]
#[ignore = "needs the corpus and spirv-as"]
fn the_corpus_is_written_as_msl() {
    let write = |shader: &Shader| {
        let (module, mut options) = (shader.read()?, msl::WriteOptions::default());
        options.overrides = options_for(&module).overrides;
        match msl::write_with(&module, &options) {
            Ok(_) => Ok("written".to_owned()),
            Err(error) if error.message().contains("mapping") => Err(error.to_string()),
            Err(error) => {
                known_cause(&error, &["the MSL writer does not support", "naga cannot hold"])
                    .map(|_| error.message().to_owned())
            }
        }
    };
    let outcomes = check_all(&CORPUS, |shader| &shader.path, write);
    assert!(
        10 * tally("as MSL:", outcomes.iter().map(String::as_str))["written"] > 9 * CORPUS.len()
    );
}
