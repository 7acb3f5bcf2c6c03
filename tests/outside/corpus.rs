//! Every shader of the corpus, through the passes and past each checker. `tests/extensions` adds
//! the extensions of wgpu that the corpus lacks.

use std::path::Path;
use std::sync::LazyLock;

use shaderpass::{Format, Module, Pipeline, spirv, wgsl};
use shaderpass_formats::naga31;

use crate::checkers::{naga_spirv, spirv_val, tint};
use crate::layouts::{check_same_layouts, read_again};
use crate::shaders::{
    Shader, check_all, corpus_path, four_passes, known_cause, options_for, tally,
};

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

const NOT_IN_OUR_SPIRV: &[&str] = &["does not support external textures"];

/// What the corpus holds and the HLSL writer refuses by name.
pub const NOT_IN_OUR_HLSL: &[&str] = &[
    "does not support `ceil` of an `f64`",
    "does not support `sqrt` of an `f64`",
    "does not support a binding array whose registers reach the next binding",
    "does not support arithmetic on an `atomic<f32>`",
    "does not support external textures",
    "does not support ray queries",
    "does not support the builtin `draw_index`",
    "does not support the builtin `point_size`",
];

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
        pipeline.run(module).map_err(|error| error.to_string())?;
        if pipeline.run(module).map_err(|error| error.to_string())?.changed() {
            return Err(format!("a second run of `{pipeline}` changed it"));
        }
        check_round_trip(module)
    };
    let checked = check_corpus(|shader| {
        let mut module = shader.read()?;
        check_round_trip(&module)?;
        run_twice(&four, &mut module)?;
        layouts.iter().try_for_each(|lowering| run_twice(lowering, &mut module.clone()))
    });
    println!("{} shaders", checked.len());
}

/// What SPIR-V and GLSL of the corpus hold, and WGSL cannot express.
const INEXPRESSIBLE: &[&str] =
    &["cannot express a `texture_storage_1d_array", "cannot express the builtin `point_size`"];

/// Why Tint may refuse WGSL that is made from SPIR-V or GLSL.
const NOT_IN_BROWSERS: &[&str] =
    &["expected extension", "unresolved call target 'subgroupBarrier'"];

/// These sample in non-uniform control flow as they are, which only WGSL forbids.
const NOT_UNIFORM: &[&str] = &["unity_webgpu_000002778F740030.fs.spv"];

/// Our WGSL for a shader, once naga has read it again, or the reason why there is none.
fn to_wgsl(shader: &Shader) -> Result<Result<String, &'static str>, String> {
    let ours = match wgsl::write(&shader.after_four_passes(KEPT)?) {
        Ok(ours) => ours,
        Err(error) if shader.format == Format::Wgsl => return Err(error.to_string()),
        Err(error) => return known_cause(error, INEXPRESSIBLE).map(Err),
    };
    let again = read_again(&ours)?;
    if shader.format == Format::Wgsl {
        check_same_layouts(&shader.read_by_naga()?, &again)?;
    }
    Ok(Ok(ours))
}

#[test]
#[ignore = "needs the corpus, spirv-as and Tint"]
fn naga_and_tint_accept_our_wgsl() {
    let outputs = check_corpus(to_wgsl);
    tally("are not written, for", outputs.iter().filter_map(|output| output.clone().err()));
    let mut shaders = Vec::new();
    // For each shader, its source and then ours.
    let mut texts = Vec::new();
    for (shader, output) in CORPUS.iter().zip(&outputs) {
        let Ok(ours) = output else { continue };
        shaders.push(shader);
        texts.extend([if shader.format == Format::Wgsl { shader.text() } else { "" }, ours]);
    }
    let verdicts = tint(&texts);
    let judged: Vec<_> = shaders.into_iter().zip(verdicts.as_chunks().0).collect();
    let outcomes = check_all(
        &judged,
        |(shader, _)| &shader.path,
        |(shader, verdicts)| match verdicts {
            [_, None] if shader.format == Format::Wgsl => Ok("accepted, from WGSL"),
            [_, None] => Ok("accepted, from SPIR-V or GLSL"),
            [Some(_), Some(_)] => Ok("refused, as the source is"),
            [None, Some(error)] if shader.format == Format::Wgsl => Err(error.clone()),
            [None, Some(error)] if shader.is_among(NOT_UNIFORM) => {
                known_cause(error, &["uniform control flow"])
            }
            [None, Some(error)] => known_cause(error, NOT_IN_BROWSERS),
        },
    );
    let accepted = outcomes.iter().filter(|outcome| outcome.starts_with("accepted")).count();
    tally("by Tint:", outcomes);
    assert!(10 * accepted >= 9 * CORPUS.len(), "Tint accepts only {accepted}");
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
            if !shader.read_by_naga()?.entry_points.is_empty() {
                return Err("its entry points are lost".into());
            }
            return Ok("no entry point");
        }
        let mut options = options_for(&module);
        match spirv::write_with(&module, &options) {
            Err(error) => return known_cause(error, NOT_IN_OUR_SPIRV),
            Ok(words) => spirv_val(&words)?,
        }
        let mut small = options.clone();
        small.optimize = true;
        let optimized = spirv::write_with(&shader.after("optimize")?, &small);
        spirv_val(&optimized.map_err(|error| error.to_string())?)?;
        // Then with the other layout, and with all that is off by default.
        five_passes.run(&mut module).map_err(|error| error.to_string())?;
        options.flip_y = true;
        options.point_size = true;
        options.clamp_frag_depth = true;
        options.debug_names = true;
        spirv_val(&spirv::write_with(&module, &options).map_err(|error| error.to_string())?)?;
        Ok("valid")
    });
    assert!(tally("shaders:", outcomes).contains_key("valid"));
}
