//! Minified WGSL is short, and is still what it was.

use shaderpass::prelude::*;
use shaderpass::reflect::Reflection;
use shaderpass::{Format, spirv, wgsl};

use crate::cases::{check_expectations, check_words};
use crate::checkers::tint;
use crate::corpus::CORPUS;
use crate::lavapipe::compute_words;
use crate::shaders::{Shader, check_all, corpus_path, is_full};

fn minified(module: &Module) -> Result<String, String> {
    let mut options = wgsl::WriteOptions::default();
    options.minify = true;
    wgsl::write_with(module, &options).map_err(|error| error.to_string())
}

/// All that a host relies on.
fn interface(module: &Module) -> String {
    let Reflection { entry_points, resources, overrides, .. } = Reflection::of(module);
    let mut facts = vec![format!("{overrides:?}")];
    for it in resources {
        facts.push(format!(
            "{:?}",
            (it.group, it.binding, it.kind, it.access, it.size, it.texture, it.stages)
        ));
    }
    for entry in entry_points {
        facts.push(format!("{:?}", (entry.name, entry.stage, entry.workgroup_size)));
        let varyings = entry.inputs.into_iter().chain(entry.outputs);
        facts.extend(varyings.map(|it| format!("{:?}", (it.location, it.builtin, it.r#type))));
    }
    facts.join("\n")
}

#[test]
#[ignore = "needs the corpus, spirv-as and Tint"]
fn minified_shaders_of_the_corpus_are_accepted_and_keep_interface_and_results() {
    let is_taken =
        |it: &&Shader| it.format == Format::Wgsl && (is_full() || it.bytes.len() < 16 << 10);
    let shaders: Vec<_> = CORPUS.iter().filter(is_taken).collect();
    let outputs = check_all(
        &shaders,
        |shader| &shader.path,
        |shader| {
            let module = shader.read()?;
            let text = minified(&module)?;
            let again = wgsl::read(&text).map_err(|error| error.to_string())?;
            if interface(&again) != interface(&module) {
                return Err(format!("the interface changed: {text}"));
            }
            Verifier::new()
                .runs(2)
                .steps(100_000)
                .compare(&module, &again)
                .map_err(|it| it.to_string())?;
            Ok(text)
        },
    );
    let texts: Vec<_> =
        shaders.iter().zip(&outputs).flat_map(|(it, ours)| [it.text(), ours]).collect();
    let verdicts = tint(&texts);
    let judged: Vec<_> = shaders.iter().zip(verdicts.as_chunks().0).collect();
    let accepted = check_all(
        &judged,
        |(shader, _)| &shader.path,
        |(_, verdicts)| match verdicts {
            [None, Some(error)] => Err(error.clone()),
            [_, ours] => Ok(ours.is_none()),
        },
    );
    println!("Tint accepts {} of {}", accepted.iter().filter(|&&it| it).count(), shaders.len());
}

/// The length of a text without comments, and with a space only between two words.
fn squeezed_length(source: &str) -> usize {
    let mut code = String::new();
    let mut rest = source;
    while let Some(start) = [rest.find("//"), rest.find("/*")].into_iter().flatten().min() {
        let end = if rest[start..].starts_with("//") { "\n" } else { "*/" };
        code = code + &rest[..start] + " ";
        rest = rest[start..].split_once(end).map_or("", |(_, after)| after);
    }
    code += rest;
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    let pieces: Vec<_> = code.split_whitespace().collect();
    let needs_space = |pair: &&[&str]| pair[0].ends_with(in_word) && pair[1].starts_with(in_word);
    pieces.concat().len() + pieces.windows(2).filter(needs_space).count()
}

#[test]
#[ignore = "needs the corpus"]
fn hand_written_shaders_of_the_corpus_shrink_to_little_more_than_half() {
    let (mut before, mut after) = (0, 0);
    for shader in Shader::all_in(&corpus_path("bench")) {
        let is_made_by_a_tool = shader.path.to_string_lossy().contains("unity_");
        if shader.format == Format::Wgsl && shader.bytes.len() < 16 << 10 && !is_made_by_a_tool {
            let lengths =
                [squeezed_length(shader.text()), minified(&shader.read().unwrap()).unwrap().len()];
            println!("{}: {lengths:?}", shader.path.display());
            (before, after) = (before + lengths[0], after + lengths[1]);
        }
    }
    println!("{after} of {before} bytes");
    assert!(before > 0 && 100 * after <= 55 * before);
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn every_case_computes_its_words_when_minified() {
    check_expectations(
        "minified",
        |_| true,
        |case, expected| {
            let again =
                wgsl::read(&minified(&case.read()?)?).and_then(|module| spirv::write(&module));
            check_words(&compute_words(&again.map_err(|error| error.to_string())?)?, expected)
        },
    );
}
