//! Rules and linking, judged by outside checkers.

use shaderpass::prelude::*;
use shaderpass::{Format, spirv, wgsl};

use crate::checkers::{spirv_val, tint};
use crate::corpus::CORPUS;
use crate::shaders::{Shader, check_all, options_for, tally};

/// Uses cheaper forms of common arithmetic.
#[pass]
fn peephole(module: &mut Module) {
    module.apply(&rules! {
        pow(x, 2.0) => x * x;
        once(a * b) + c => fma(a, b, c);
        x - x => 0 where x: int;
        x / c => x * (1.0 / c) where c: const + float;
    });
}

/// Links a helper with a struct, a constant, an override and a loop into each fragment stage.
#[pass(changes_behavior)]
fn link_tonemap(module: &mut Module) -> PassResult {
    if module.entry_points_of(Stage::Fragment).is_empty() {
        return Ok(());
    }
    let library = wgsl::read(include_str!("../../../examples/real_passes/tonemap.wgsl"))?;
    let tonemap = module.import(&library, "tonemap")?;
    for entry in module.entry_points_of(Stage::Fragment) {
        module.wrap_output(entry, Io::location(0), |b, color| b.operand(b.call(tonemap, [color])));
    }
    Ok(())
}

/// The shaders that a pass changes, each with its module after the pass.
fn changed_by(pass: &str) -> Vec<(&'static Shader, Module)> {
    let pipeline: Pipeline = pass.parse().unwrap();
    let transform = |shader: &Shader| {
        let (module, report) = pipeline.transform(shader.read()?).map_err(|it| it.to_string())?;
        Ok(report.changed().then_some(module))
    };
    let modules = check_all(&CORPUS, |shader| &shader.path, transform);
    CORPUS.iter().zip(modules).filter_map(|(shader, module)| Some((shader, module?))).collect()
}

fn assert_tint_accepts_where_it_accepts_the_source(changed: &[(&Shader, Module)]) {
    let from_wgsl: Vec<_> = changed.iter().filter(|it| it.0.format == Format::Wgsl).collect();
    let of_sources = tint(&from_wgsl.iter().map(|it| it.0.text()).collect::<Vec<_>>());
    let mut accepted = Vec::new();
    for ((shader, module), refusal) in from_wgsl.into_iter().zip(of_sources) {
        if refusal.is_none() {
            accepted.push((&shader.path, wgsl::write(module).unwrap()));
        }
    }
    let verdicts = tint(&accepted.iter().map(|(_, ours)| ours.as_str()).collect::<Vec<_>>());
    let refused: Vec<_> =
        accepted.iter().zip(verdicts).filter_map(|((path, _), why)| Some((path, why?))).collect();
    println!("Tint judged {} changed shaders", accepted.len());
    assert!(!accepted.is_empty() && refused.is_empty(), "{refused:#?}");
}

#[test]
#[ignore = "needs the corpus, spirv-as and Tint"]
fn tint_accepts_the_corpus_after_peephole_rules() {
    assert_tint_accepts_where_it_accepts_the_source(&changed_by("peephole"));
}

#[test]
#[ignore = "needs the corpus and spirv-as"]
fn the_corpus_verifies_with_peephole_rules() {
    let pipeline = Pipeline::builder().pass("peephole").verify(Verifier::new()).build().unwrap();
    let verdict = |shader: &Shader| {
        let (_, report) = pipeline.transform(shader.read()?).map_err(|it| it.to_string())?;
        Ok(match report.passes()[0].verdict {
            _ if !report.changed() => "unchanged",
            Some(Verdict::Verified) => "verified",
            _ => "inconclusive",
        })
    };
    let verdicts = check_all(&CORPUS, |shader| &shader.path, verdict);
    let counts = tally("shaders, with peephole:", verdicts);
    assert!(counts.contains_key("verified"));
}

#[test]
#[ignore = "needs the corpus, spirv-as, spirv-val and Tint"]
fn tint_and_spirv_val_accept_the_corpus_with_a_linked_helper() {
    let mut changed = changed_by("link_tonemap");
    changed.retain(|(_, module)| {
        !module.calls_to(module.find_function("tonemap").unwrap()).is_empty()
    });
    assert_tint_accepts_where_it_accepts_the_source(&changed);
    let validate = |(shader, module): &(&Shader, Module)| {
        let write = |module| spirv::write_with(module, &options_for(module));
        let before = shader.read()?;
        if write(&before).is_err() {
            return Ok(());
        }
        spirv_val(&write(module).map_err(|error| error.to_string())?)
    };
    check_all(&changed, |(shader, _)| &shader.path, validate);
}
