//! `port_to_webgpu` on real Vulkan shaders: Tint accepts them, and they draw what they drew.

use shaderpass::prelude::*;
use shaderpass::{Format, spirv, wgsl};

use crate::checkers::tint;
use crate::drop_in::{self, Case, Host, Move, compare_with};
use crate::glsl_reader;
use crate::shaders::{Shader, beyond_path, check_all, is_full, known_cause, tally};

/// What the samples do that WebGPU cannot.
const IMPOSSIBLE: &[&str] = &[
    "array of resources whose length is left open",
    "WebGPU has only 1000 bindings",
    "no `@builtin(point_coord)`",
    "no `@builtin(view_index)`",
    "@interpolate(per_vertex)",
    "no `acceleration_structure`",
    "no `textureAtomicExchange`",
    "no `u16`",
];

fn port(mut module: Module) -> Result<(String, Vec<BindingChange>), String> {
    let report = port_to_webgpu().build().unwrap().run(&mut module).map_err(|it| it.to_string())?;
    Ok((wgsl::write(&module).map_err(|error| error.to_string())?, BindingChange::all(&report)))
}

/// Those of a sample that a reader takes. The readers' own tests judge what they refuse.
fn readable(folder: &str, most: usize) -> Vec<(Shader, Module)> {
    let mut modules = Vec::new();
    for shader in Shader::sample_in(&beyond_path(folder), most) {
        let includes = Some(beyond_path("khronos-glsl/includes/glsl"));
        let module = match shader.format {
            Format::Spirv => shader.read(),
            _ => glsl_reader::read(&shader.path, shader.text(), includes),
        };
        modules.extend(module.ok().map(|module| (shader, module)));
    }
    modules
}

fn assert_tint_accepts(ported: &[(&std::path::Path, String)]) {
    let verdicts = tint(&ported.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>());
    let judged: Vec<_> = ported.iter().zip(verdicts).collect();
    check_all(&judged, |((path, _), _)| path, |(_, error)| error.clone().map_or(Ok(()), Err));
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and Tint"]
fn tint_accepts_ported_shaders_from_beyond() {
    let folders = ["khronos", "rust-gpu", "khronos-glsl"];
    let modules: Vec<_> = folders.into_iter().flat_map(|folder| readable(folder, 100)).collect();
    let outcomes = check_all(
        &modules,
        |(shader, _)| &shader.path,
        |(_, module)| match port(module.clone()) {
            Ok((text, _)) => Ok(Ok(text)),
            Err(error) => known_cause(error, IMPOSSIBLE).map(Err),
        },
    );
    tally("are refused:", outcomes.iter().filter_map(|outcome| outcome.clone().err()));
    let paths = modules.iter().map(|(shader, _)| shader.path.as_path());
    let ported: Vec<_> =
        paths.zip(outcomes).filter_map(|(path, it)| Some((path, it.ok()?))).collect();
    assert_tint_accepts(&ported);
    println!("Tint accepts {} of {}", ported.len(), modules.len());
    assert!(100 * ported.len() >= if is_full() { 95 } else { 90 } * modules.len());
}

fn as_move(change: &BindingChange) -> Move {
    let from = change.from.unwrap_or(Binding { group: u32::MAX, binding: 0 });
    [from.group, from.binding, change.element.unwrap_or(0), change.to.group, change.to.binding]
}

/// The WGSL is compiled back to SPIR-V, and bound as the port says.
fn compare_ported(
    original: &[u32],
    text: &str,
    changes: &[BindingChange],
) -> Result<drop_in::Verdict, String> {
    let again = wgsl::read(text).and_then(|module| {
        let mut options = spirv::WriteOptions::default();
        // As a browser may do, and as the original does on lavapipe, a stray texel gives zero.
        options.clamp_indices = false;
        spirv::write_with(&module, &options)
    });
    // A move that changes nothing turns off the check for the same interface.
    let mut moves = vec![[u32::MAX, 0, 0, 0, 997]];
    moves.extend(changes.iter().map(as_move));
    compare_with(original, &again.map_err(|it| it.to_string())?, &Host { moves, ..Host::default() })
}

#[test]
#[ignore = "needs the shaders beyond the corpus, the SPIR-V tools, glslang and lavapipe"]
fn ported_shaders_from_beyond_draw_and_compute_what_their_originals_do() {
    let mut modules: Vec<_> =
        [readable("khronos", 50), readable("rust-gpu", 10)].into_iter().flatten().collect();
    modules.retain(|(shader, module)| {
        module.entry_points_of(Stage::Vertex).is_empty() && !shader.strays()
    });
    let outcomes = check_all(
        &modules,
        |(shader, _)| &shader.path,
        |(shader, module)| match port(module.clone()) {
            Ok((text, changes)) => Ok(compare_ported(&shader.words(), &text, &changes)?.as_str()),
            Err(error) => known_cause(error, IMPOSSIBLE),
        },
    );
    assert!(2 * tally("ported shaders:", outcomes)["do the same"] > modules.len());
}

#[test]
#[ignore = "needs Tint, glslang, the SPIR-V tools and lavapipe"]
fn each_vulkan_case_is_ported_rightly_or_refused_by_name() {
    let outcomes = check_all(
        Case::all(),
        |case| &case.path,
        |case| {
            let module = spirv::read(&spirv::to_bytes(&case.original)).unwrap();
            let is_vertex = !module.entry_points_of(Stage::Vertex).is_empty();
            match port(module) {
                Ok((text, _)) if is_vertex => Ok(Ok(text)),
                Ok((text, changes)) => {
                    compare_ported(&case.original, &text, &changes)?.require_same()?;
                    Ok(Ok(text))
                }
                Err(error) => {
                    known_cause(error, &["WebGPU has no", "WGSL cannot express"]).map(Err)
                }
            }
        },
    );
    let paths = Case::all().iter().map(|case| case.path.as_path());
    let ported: Vec<_> =
        paths.zip(outcomes).filter_map(|(path, it)| Some((path, it.ok()?))).collect();
    assert_tint_accepts(&ported);
    println!("{} of {} cases are ported", ported.len(), Case::all().len());
    assert!(4 * ported.len() > 3 * Case::all().len());
}
