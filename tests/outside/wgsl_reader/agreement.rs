//! Real shaders: that they read as they do through naga, and that Tint accepts what becomes of them.

use std::collections::BTreeSet;

use shaderpass::prelude::*;
use shaderpass::wgsl;
use shaderpass_formats::naga31;

use super::corpus_wgsl;
use crate::checkers::tint;
use crate::shaders::{Shader, beyond_path, check_all, tally};

/// The files that naga gets wrong, and how.
const NAGAS_FAULTS: &[(&str, &str)] = &[];

fn names(module: &Module) -> BTreeSet<&str> {
    let params = module.functions().into_iter().flat_map(|function| module.params(function));
    let results = module.find_all::<Inst>().into_iter().filter_map(|inst| module.result(inst));
    let values = params.chain(results).chain(module.named_constants());
    let mut names: BTreeSet<_> = values.filter_map(|value| module.name(value)).collect();
    names.extend(module.functions().into_iter().map(|function| module.function_name(function)));
    names.extend(module.structs().into_iter().filter_map(|ty| module.struct_name(ty)));
    names
}

fn compare_with_naga(shader: &Shader) -> Result<&'static str, String> {
    let Ok(Ok(theirs)) = shader.read_by_naga().map(|module| naga31::import(&module)) else {
        return Ok("not read through naga");
    };
    let ours = shader.read()?;
    let lost: Vec<_> = names(&theirs).difference(&names(&ours)).copied().collect();
    if !lost.is_empty() {
        return Err(format!("these names are lost: {lost:?}"));
    }
    if ours
        .find_all::<Inst>()
        .iter()
        .any(|&inst| !matches!(ours.origin(inst), Origin::Shader { .. }))
    {
        return Err("an instruction has no place in the shader".into());
    }
    let is_known = NAGAS_FAULTS.iter().any(|(path, _)| shader.path.ends_with(path));
    match (Verifier::new().runs(4).steps(200_000).compare(&theirs, &ours), is_known) {
        (Err(_), true) => Ok("wrong in naga"),
        (Err(difference), false) => Err(difference.to_string()),
        (Ok(_), true) => Err("this is listed as a fault of naga's, but nothing differs".into()),
        (Ok(Verdict::Verified), false) => Ok("the same"),
        (Ok(_), false) => Ok("the same as far as they run"),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_computes_the_same_as_through_naga_and_keeps_its_names_and_places() {
    let outcomes = check_all(&corpus_wgsl(200), |shader| &shader.path, compare_with_naga);
    let counts = tally("WGSL shaders are", outcomes.iter().copied());
    assert!(10 * counts["the same"] >= 8 * outcomes.len());
}

/// `check` must agree with Tint on each source, and Tint must accept it after the passes too.
fn check_with_tint(shaders: &[Shader]) {
    let verdicts = tint(&shaders.iter().map(Shader::text).collect::<Vec<_>>());
    let judged: Vec<_> = shaders.iter().zip(verdicts).collect();
    let outputs = check_all(
        &judged,
        |(shader, _)| &shader.path,
        |(shader, refusal)| match (wgsl::check("shader", shader.text()), refusal) {
            (Err(error), None) => Err(format!("Tint accepts it, but: {error}")),
            (Ok(_), Some(refusal)) => Err(format!("it passes the check, but Tint says: {refusal}")),
            (Err(_), Some(_)) => Ok(String::new()),
            (Ok(_), None) => {
                wgsl::write(&shader.after_four_passes("[0, 2]")?).map_err(|it| it.to_string())
            }
        },
    );
    let verdicts = tint(&outputs.iter().map(String::as_str).collect::<Vec<_>>());
    let judged: Vec<_> = shaders.iter().zip(verdicts).collect();
    check_all(
        &judged,
        |(shader, _)| &shader.path,
        |(_, refusal)| refusal.clone().map_or(Ok(()), Err),
    );
    let accepted = outputs.iter().filter(|text| !text.is_empty()).count();
    println!("Tint accepts {accepted} of {} shaders, before and after the passes", shaders.len());
    assert!(2 * accepted > shaders.len());
}

#[test]
#[ignore = "needs the corpus and Tint"]
fn corpus_has_tints_verdicts_before_and_after_the_passes() {
    check_with_tint(&corpus_wgsl(200));
}

#[test]
#[ignore = "needs the shaders beyond the corpus, and Tint"]
fn beyond_wgsl_has_tints_verdicts_before_and_after_the_passes() {
    check_with_tint(&Shader::all_in(&beyond_path("tint-wgsl")));
}
