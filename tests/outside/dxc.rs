//! Our HLSL, judged by the real DXC. `.ci/dxc/setup` installs it.

use std::fmt::Write;
use std::process::Command;

use shaderpass::hlsl::{self, Output};
use shaderpass::ir::Stage;

use crate::cases::cases;
use crate::checkers::{run, tool};
use crate::corpus::{CORPUS, NOT_IN_OUR_HLSL};
use crate::shaders::{Shader, check_all, hlsl_options_for, known_cause, tally};

/// Compiles every entry point of each shader, with one start of DXC, and gives each one's errors.
pub fn errors(outputs: &[&Output]) -> Vec<Vec<String>> {
    errors_for(outputs, "6_6")
}

/// [`errors`] for another shader model, such as `6_8`.
pub fn errors_for(outputs: &[&Output], model: &str) -> Vec<Vec<String>> {
    let (folder, mut jobs) = (tempfile::tempdir().unwrap(), String::new());
    for (index, output) in outputs.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.hlsl")), &output.text).unwrap();
        for entry in &output.entry_points {
            let (name, profile) = match entry.stage {
                Stage::Vertex => (&entry.hlsl_name, "vs"),
                Stage::Fragment => (&entry.hlsl_name, "ps"),
                _ => (&entry.hlsl_name, "cs"),
            };
            writeln!(
                jobs,
                "{index}.hlsl -E {name} -T {profile}_{model} -HV 2021 -enable-16bit-types"
            )
            .unwrap();
        }
    }
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", tool("dxc/prefix"));
    wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree=;mshtml=");
    let answers =
        run(wine.arg(tool("dxc/compile.exe")).current_dir(folder.path()), jobs.as_bytes());
    let answers = String::from_utf8(answers.unwrap()).unwrap();
    let mut answers = answers.split_terminator('\x0c');
    let of_shader = |output: &&Output| {
        let own = output.entry_points.iter().map(|_| answers.next().expect("DXC stopped early"));
        own.filter(|answer| !answer.starts_with("ok")).map(str::to_owned).collect()
    };
    outputs.iter().map(of_shader).collect()
}

/// Fails unless DXC compiles all that we write, and we refuse only for these causes.
fn check(shaders: &[Shader], causes: &[&'static str]) {
    let written = check_all(
        shaders,
        |shader| &shader.path,
        |shader| {
            let module = shader.read()?;
            match hlsl::write_with(&module, &hlsl_options_for(&module)) {
                Ok(output) => Ok(Ok(output)),
                Err(error) => known_cause(error, causes).map(Err),
            }
        },
    );
    let accepted: Vec<_> = shaders
        .iter()
        .zip(&written)
        .filter_map(|(shader, it)| Some((shader, it.as_ref().ok()?)))
        .collect();
    let batches: Vec<_> = accepted.chunks(200).collect();
    let verdicts = check_all(
        &batches,
        |batch| &batch[0].0.path,
        |batch| Ok(errors(&batch.iter().map(|pair| pair.1).collect::<Vec<_>>())),
    );
    let verdicts: Vec<_> = accepted.iter().zip(verdicts.into_iter().flatten()).collect();
    check_all(
        &verdicts,
        |(pair, _)| &pair.0.path,
        |(_, errors)| errors.first().map_or(Ok(()), |error| Err(error.replace(['\r', '\n'], " "))),
    );
    let entries: usize = accepted.iter().map(|(_, output)| output.entry_points.len()).sum();
    println!("{entries} entry points of {} shaders compile", accepted.len());
    tally("refused:", written.into_iter().filter_map(Result::err));
}

#[test]
#[ignore = "needs DXC"]
fn it_tells_good_from_bad() {
    let module = shaderpass::wgsl::read("@compute @workgroup_size(1) fn main() {}").unwrap();
    let good = hlsl::write_with(&module, &hlsl::WriteOptions::default()).unwrap();
    let mut bad = good.clone();
    bad.text += "int first(int all[1]) { return first({1}); }";
    let errors = errors(&[&good, &bad]);
    assert!(errors[0].is_empty() && errors[1].len() == 1, "{errors:?}");
}

#[test]
#[ignore = "needs DXC"]
fn it_compiles_every_case() {
    check(&cases(), &[]);
}

#[test]
#[ignore = "needs the corpus, spirv-as and DXC"]
fn it_compiles_the_corpus_but_for_named_refusals() {
    check(&CORPUS, NOT_IN_OUR_HLSL);
}
