//! The shaders of `tests/cases`, each modelled on a fault that a compiler has had.
//!
//! `// expect:` lists the first words of the zeroed buffer at group 0, binding 0, after a dispatch
//! of two workgroups of `main`. `// needs our writer` marks a case that naga's SPIR-V gets wrong,
//! and `// not for browsers` one that Tint rightly refuses.

use std::path::Path;

use shaderpass::passes::{IoLayout, ShaderIoSpirv};
use shaderpass::{Format, Module, hlsl, spirv, wgsl};
use shaderpass_formats::naga31;

use crate::checkers::tint;
use crate::lavapipe::{compute, compute_words, zeroed_buffer};
use crate::layouts::{check_same_layouts, read_again};
use crate::shaders::{Shader, check_all, shader_paths};
use crate::slang;

/// Those of `tests/cases/vulkan` are [`crate::drop_in::Case`]s instead.
pub fn cases() -> Vec<Shader> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let paths = shader_paths(&folder).into_iter().filter(|path| path.parent() == Some(&folder));
    paths.map(Shader::load).collect()
}

fn to_wgsl(module: &Module) -> Result<String, String> {
    wgsl::write(module).map_err(|error| error.to_string())
}

pub fn expected_words(case: &Shader) -> Option<Vec<u32>> {
    let line = case.text().lines().find_map(|line| line.strip_prefix("// expect:"))?;
    Some(line.split_whitespace().map(|word| word.parse().unwrap()).collect())
}

/// Runs a check on each case that is wanted and has an `// expect:` line, with those words.
pub fn check_expectations(
    route: &str,
    is_wanted: impl Fn(&Shader) -> bool,
    check: impl Fn(&Shader, &[u32]) -> Result<(), String> + Sync,
) {
    let wanted = cases().into_iter().filter(is_wanted);
    let cases: Vec<_> = wanted.filter_map(|case| Some((expected_words(&case)?, case))).collect();
    let checked = check_all(&cases, |(_, case)| &case.path, |(words, case)| check(case, words));
    println!("{} cases {route}", checked.len());
    assert!(checked.len() >= 11);
}

pub fn check_words(computed: &[u32], expected: &[u32]) -> Result<(), String> {
    if computed.starts_with(expected) {
        return Ok(());
    }
    Err(format!("expected {expected:?}, but got {:?}", &computed[..expected.len()]))
}

#[test]
#[ignore = "needs Tint"]
fn tint_accepts_every_case_after_the_passes() {
    let mut cases = cases();
    cases.retain(|case| {
        !["enable wgpu_", "// not for browsers"].iter().any(|mark| case.text().contains(mark))
    });
    let outputs =
        check_all(&cases, |case| &case.path, |case| to_wgsl(&case.after_four_passes("[1, 3]")?));
    let verdicts: Vec<_> =
        cases.iter().zip(tint(&outputs.iter().map(String::as_str).collect::<Vec<_>>())).collect();
    check_all(&verdicts, |(case, _)| &case.path, |(_, error)| error.clone().map_or(Ok(()), Err));
}

#[test]
#[ignore = "needs Tint"]
fn tint_refuses_the_workgroup_cases_without_the_pass() {
    let mut cases = cases();
    cases.retain(|case| case.path.file_name().unwrap().to_string_lossy().starts_with("workgroup_"));
    assert!(cases.len() >= 2);
    let outputs = check_all(&cases, |case| &case.path, |case| to_wgsl(&case.read()?));
    for error in tint(&outputs.iter().map(String::as_str).collect::<Vec<_>>()) {
        assert!(
            error.as_ref().is_some_and(|error| error.contains("uniform control flow")),
            "{error:?}"
        );
    }
}

#[test]
fn naga_reads_every_case_again_with_the_same_layouts() {
    check_all(
        &cases(),
        |case| &case.path,
        |case| {
            let again = read_again(&to_wgsl(&case.after_four_passes("[1, 3]")?)?)?;
            // Padding gives the same bytes another shape. Those cases check the bytes on lavapipe.
            if case.text().contains("// padded") || case.format == Format::Ir {
                Ok(())
            } else {
                check_same_layouts(&case.read_by_naga()?, &again)
            }
        },
    );
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn every_case_computes_its_words_after_the_passes() {
    let is_for_naga = |case: &Shader| !case.text().contains("// needs our writer");
    check_expectations("after the passes", is_for_naga, |case, expected| {
        let module = case.after_four_passes("[1, 3]")?;
        let export = |module: &Module| naga31::export(module).map_err(|error| error.to_string());
        let reread = |format: Format| {
            let bytes = format.write(&module).and_then(|bytes| format.read("again", &bytes));
            export(&bytes.map_err(|error| error.to_string())?)
        };
        for (route, theirs) in [
            ("export", export(&module)?),
            ("WGSL", reread(Format::Wgsl)?),
            ("IR text", reread(Format::Ir)?),
        ] {
            check_words(&compute(&theirs)?, expected)
                .map_err(|error| format!("by {route}: {error}"))?;
        }
        Ok(())
    });
}

#[test]
#[ignore = "needs lavapipe and spirv-val"]
fn every_case_computes_its_words_from_our_own_spirv() {
    check_expectations(
        "from our own SPIR-V",
        |_| true,
        |case, expected| {
            let transformed = case.after_four_passes("[1, 3]")?;
            let mut in_blocks = transformed.clone();
            ShaderIoSpirv::new()
                .layout(IoLayout::Blocks)
                .run(&mut in_blocks)
                .map_err(|error| error.to_string())?;
            let optimized = case.after("optimize")?;
            let inlined = case.after("inline_functions, optimize")?;
            let mut options = spirv::WriteOptions::default();
            options.optimize = true;
            let small = spirv::write_with(&optimized, &options).map_err(|it| it.to_string())?;
            check_words(&compute_words(&small)?, expected)?;
            for module in [case.read()?, transformed, in_blocks, optimized, inlined] {
                let computed =
                    compute_words(&spirv::write(&module).map_err(|error| error.to_string())?)?;
                check_words(&computed, expected)?;
            }
            Ok(())
        },
    );
}

#[test]
#[ignore = "needs Slang and lavapipe"]
fn every_case_computes_its_words_from_our_hlsl() {
    check_expectations(
        "from our HLSL",
        |_| true,
        |case, expected| {
            [case.read()?, case.after_four_passes("[1, 3]")?].iter().try_for_each(|module| {
                let output = hlsl::write_with(module, &hlsl::WriteOptions::default())
                    .map_err(|error| error.to_string())?;
                let mut buffer = vec![zeroed_buffer()];
                slang::run(&output, "main", 2, &mut buffer)?;
                check_words(&buffer[0].words(), expected)
            })
        },
    );
}
