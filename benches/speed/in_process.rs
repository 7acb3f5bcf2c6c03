//! The rows that start from a module in memory.

use std::process::Command;

use naga::back::pipeline_constants::process_overrides;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv};
use shaderpass_formats::naga31;

use crate::peer;
use crate::shaders::{FIVE_PASSES, Shader, tool};
use crate::stopwatch::{Table, race, time};

/// A copy that remembers no analysis, and so not that it is valid.
fn fresh(module: &Module) -> Module {
    let mut copy = module.clone();
    let flag = copy.add_global("unused", AddressSpace::Private, Type::BOOL);
    copy.remove(copy.def(flag).unwrap());
    copy
}

/// Times our work on a fresh copy against the peer's.
fn against<A, B>(
    shader: &Shader,
    ours: impl Fn(&mut Module) -> A,
    theirs: impl Fn(&naga::Module) -> B,
) -> [f64; 2] {
    let ours = || {
        let mut module = fresh(&shader.ours);
        time(|| ours(&mut module))
    };
    race(ours, || time(|| theirs(&shader.theirs)))
}

pub fn measure(table: &Table, shaders: &[Shader]) {
    let all = shaders.iter();
    table.row(
        "validator (ms)",
        0.5,
        all.clone().map(|it| against(it, |ours| ours.validate().unwrap(), peer::validate)),
    );

    let five = Pipeline::builder().pass(FIVE_PASSES).validation(Validation::Off).build().unwrap();
    let passes = all.clone().map(|it| against(it, |ours| five.run(ours).unwrap(), peer::validate));
    table.row("five passes, against naga's validator (ms)", 0.5, passes);

    let small = all.clone().filter(|it| it.is_small());
    let to_spirv = |it| against(it, |ours| spirv::write(ours).unwrap(), peer::translate);
    table.row("IR to SPIR-V (ms)", 0.8, all.clone().map(to_spirv));
    table.row("IR to SPIR-V, under 16 KiB (ms)", 0.6, small.clone().map(to_spirv));
    table.row("IR to HLSL (ms)", 0.7, all.clone().filter_map(to_hlsl));
    table.row("IR to HLSL, under 16 KiB (ms)", 0.9, small.clone().filter_map(to_hlsl));
    table.row("one variant with an override (ms)", 0.5, all.clone().filter_map(variant));
    table.row("one variant, under 16 KiB (ms)", 0.4, small.filter_map(variant));

    let optimize = optimize().build().unwrap();
    table.row(
        "optimize, against spirv-opt -O (ms)",
        0.1,
        all.clone().filter_map(|it| against_spirv_opt(it, &optimize)),
    );
    let size = |shader: &Shader| {
        let ours = spirv::write(&optimize.transform(shader.ours.clone()).unwrap().0).unwrap();
        [ours, peer::translate(&shader.theirs).unwrap()].map(|words| words.len() as f64 / 256.0)
    };
    table.row("size of SPIR-V after optimize (KiB)", 0.85, all.map(size));
}

fn to_hlsl(shader: &Shader) -> Option<[f64; 2]> {
    hlsl::write(&shader.ours).ok().zip(peer::translate_to_hlsl(&shader.theirs))?;
    Some(against(shader, |ours| hlsl::write(ours).unwrap(), peer::translate_to_hlsl))
}

/// Both sides get the shader with a new override in the first sum of floats of each function.
fn variant(shader: &Shader) -> Option<[f64; 2]> {
    let mut ours = shader.ours.clone();
    let gain = ours.at_end(ours.root()).value(Op::Override, &[], Some(Type::F32));
    ours.set_name(gain, "bench_gain");
    let mut has_it = shaderpass::ir::Table::<Function, bool>::new();
    ours.rewrite(|b, op: Binary| {
        let suits = op.operator == BinaryOp::Add && b.ty(op.result).scalar() == Some(Scalar::F32);
        (suits && !std::mem::replace(&mut has_it[b.function()?], true))
            .then(|| b.mul(op.result, gain))
    });
    let theirs = naga31::export(&ours).ok()?;
    let (info, constants) = (peer::validate(&theirs)?, [("bench_gain".to_owned(), 2.0)]);
    let mut options = spirv::WriteOptions::default();
    options.overrides.extend(constants.clone());
    let constants = constants.into_iter().collect();
    let by_naga = || {
        let (module, info) = process_overrides(&theirs, &info, None, &constants).unwrap();
        peer::spirv(&module, &info).unwrap()
    };
    Some(race(|| time(|| spirv::write_with(&ours, &options).unwrap()), || time(by_naga)))
}

/// spirv-opt gets our SPIR-V, and is not charged for starting, reading and writing.
fn against_spirv_opt(shader: &Shader, optimize: &Pipeline) -> Option<[f64; 2]> {
    let (program, folder) = (tool("spirv-opt"), tempfile::tempdir().ok()?);
    std::fs::write(
        folder.path().join("in.spv"),
        spirv::to_bytes(&spirv::write(&shader.ours).ok()?),
    )
    .ok()?;
    let run = |flags: &[&str]| {
        let mut command = Command::new(&program);
        let status =
            command.args(flags).args(["in.spv", "-o", "out.spv"]).current_dir(&folder).status();
        status.is_ok_and(|status| status.success())
    };
    run(&["-O"]).then_some(())?;
    let [whole, idle] = race(|| time(|| run(&["-O"])), || time(|| run(&[])));
    Some([against(shader, |ours| optimize.run(ours).unwrap(), |_| ())[0], whole - idle])
}
