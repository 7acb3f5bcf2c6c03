//! Every shader of the corpus, through the passes and past each checker. `tests/extensions` adds
//! the extensions of wgpu that the corpus lacks.

use std::path::Path;
use std::sync::LazyLock;

use shaderpass::{Format, Module, Pipeline, spirv, wgsl};
use shaderpass_formats::naga31;

use crate::checkers::{naga_spirv, spirv_val, tint};
use crate::layouts::{check_same_layouts, read_again};
use crate::shaders::{Shader, check_all, corpus_path, four_passes, options_for, tally};

/// A sample of each folder of the corpus, or all of it with `SHADERPASS_FULL=1`.
pub static CORPUS: LazyLock<Vec<Shader>> = LazyLock::new(|| {
    let extensions = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/extensions");
    let mut shaders = Shader::sample_in(&extensions, usize::MAX);
    for (folder, most) in [("bench", 4), ("naga", 45), ("tint-spirv", 50), ("tint-wgsl", 150)] {
        shaders.extend(Shader::sample_in(&corpus_path(folder), most));
    }
    shaders
});

/// Some locations go and some stay.
const KEPT: &str = "[0, 2]";

fn check_corpus<R: Send>(check: impl Fn(&Shader) -> Result<R, String> + Sync) -> Vec<R> {
    check_all(&CORPUS, |shader| &shader.path, check)
}

fn check_round_trip(module: &Module) -> Result<(), String> {
    let text = module.to_string();
    let again = text.parse::<Module>().map_err(|error| error.to_string())?.to_string();
    let difference = text.lines().zip(again.lines()).find(|(first, second)| first != second);
    if text == again { Ok(()) } else { Err(format!("the text changed: {difference:?}")) }
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn the_five_passes_leave_ir_that_parses_back_and_that_they_change_no_further() {
    let four: Pipeline = four_passes(KEPT).parse().unwrap();
    let layouts = ["variables", "blocks"]
        .map(|layout| format!("shader_io_spirv(layout={layout})").parse::<Pipeline>().unwrap());
    let run_twice = |pipeline: &Pipeline, module: &mut Module| {
        let mut run = || pipeline.run(module).map_err(|error| error.to_string());
        match (run()?, run()?.changed()) {
            (_, true) => Err(format!("a second run of `{pipeline}` changed it")),
            _ => check_round_trip(module),
        }
    };
    let checked = check_corpus(|shader| {
        let mut module = shader.read()?;
        check_round_trip(&module)?;
        run_twice(&four, &mut module)?;
        layouts.iter().try_for_each(|lowering| run_twice(lowering, &mut module.clone()))
    });
    println!("{} shaders", checked.len());
}

/// Our WGSL for a shader, or `None` for SPIR-V or GLSL with something that WGSL cannot express.
fn to_wgsl(shader: &Shader) -> Result<Option<String>, String> {
    match wgsl::write(&shader.after_four_passes(KEPT)?) {
        Err(error)
            if shader.format != Format::Wgsl
                && error.message().starts_with("WGSL cannot express") =>
        {
            println!("{}: {}", shader.path.display(), error.message());
            Ok(None)
        }
        written => written.map(Some).map_err(|error| error.to_string()),
    }
}

#[test]
#[ignore = "needs the corpus, spirv-as and Tint"]
fn naga_and_tint_accept_our_wgsl() {
    let outputs = check_corpus(|shader| {
        let Some(ours) = to_wgsl(shader)? else { return Ok(None) };
        let again = read_again(&ours)?;
        if shader.format == Format::Wgsl {
            check_same_layouts(&shader.read_by_naga()?, &again)?;
        }
        Ok(Some(ours))
    });
    let pairs =
        CORPUS.iter().zip(&outputs).filter_map(|(shader, ours)| Some((shader, ours.as_deref()?)));
    let (from_wgsl, others): (Vec<_>, Vec<_>) =
        pairs.partition(|(shader, _)| shader.format == Format::Wgsl);

    let of_sources = tint(&from_wgsl.iter().map(|(shader, _)| shader.text()).collect::<Vec<_>>());
    let accepted: Vec<_> = from_wgsl
        .iter()
        .zip(of_sources)
        .filter(|(_, error)| error.is_none())
        .map(|(pair, _)| pair)
        .collect();
    let verdicts: Vec<_> = accepted
        .iter()
        .zip(tint(&accepted.iter().map(|pair| pair.1).collect::<Vec<_>>()))
        .collect();
    check_all(
        &verdicts,
        |((shader, _), _)| &shader.path,
        |(_, error)| error.clone().map_or(Ok(()), Err),
    );
    println!(
        "{} WGSL files, of which Tint accepts {} before and after",
        from_wgsl.len(),
        accepted.len()
    );

    // No source says what Tint should make of these, so they are only counted.
    let verdicts = tint(&others.iter().map(|pair| pair.1).collect::<Vec<_>>());
    for ((shader, _), error) in others.iter().zip(&verdicts) {
        error.iter().for_each(|error| {
            println!(
                "{}: Tint: {}",
                shader.path.display(),
                error.lines().next().unwrap_or_default()
            )
        });
    }
    println!(
        "{} others, of which Tint accepts {}",
        others.len(),
        verdicts.iter().filter(|error| error.is_none()).count()
    );
}

#[test]
#[ignore = "needs the corpus, spirv-as and spirv-val"]
fn exports_are_valid_spirv_wherever_nagas_own_translation_is() {
    let check = |module: &naga::Module| spirv_val(&naga_spirv(module)?);
    let outcomes = check_corpus(|shader| {
        let export = |module: Module| naga31::export(&module).map_err(|error| error.to_string());
        let (plain, transformed) =
            (export(shader.read()?)?, export(shader.after_four_passes(KEPT)?)?);
        match check(&plain).and_then(|()| check(&transformed)) {
            Err(error) if check(&shader.read_by_naga()?).is_ok() => Err(error),
            outcome => Ok(outcome.is_ok()),
        }
    });
    let valid = outcomes.iter().filter(|&&is_valid| is_valid).count();
    println!(
        "{valid} of {} are valid, and naga's own translation of the others is not",
        outcomes.len()
    );
    assert!(
        2 * valid > outcomes.len(),
        "most shaders fail either way, so the comparison shows nothing"
    );
}

#[test]
#[ignore = "needs the corpus, spirv-as and spirv-val"]
fn our_spirv_is_valid_in_both_io_layouts_and_after_optimize() {
    let five_passes: Pipeline =
        format!("{}, shader_io_spirv(layout=blocks)", four_passes(KEPT)).parse().unwrap();
    let outcomes = check_corpus(|shader| {
        let mut module = shader.read()?;
        if module.entry_points().is_empty() {
            return Ok("no entry point".to_owned());
        }
        let mut options = options_for(&module);
        match spirv::write_with(&module, &options) {
            Err(error) if error.message().contains("does not support") => {
                return Ok(error.message().to_owned());
            }
            written => spirv_val(&written.map_err(|error| error.to_string())?)?,
        }
        let optimized = spirv::write_with(&shader.after("optimize")?, &options);
        spirv_val(&optimized.map_err(|error| error.to_string())?)?;
        // Then with the other layout, and with all that is off by default.
        five_passes.run(&mut module).map_err(|error| error.to_string())?;
        (options.flip_y, options.point_size, options.clamp_frag_depth, options.debug_names) =
            (true, true, true, true);
        spirv_val(&spirv::write_with(&module, &options).map_err(|error| error.to_string())?)?;
        Ok("valid".to_owned())
    });
    let counts = tally("shaders:", outcomes.iter().map(String::as_str));
    let allowed = |outcome: &&str| {
        ["valid", "no entry point", "external textures", "ray queries"]
            .iter()
            .any(|end| outcome.ends_with(end))
    };
    assert!(counts.keys().all(allowed) && counts.contains_key("valid"));
}
