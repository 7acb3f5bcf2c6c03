//! The rows on many files: one process for all of them, and one for each file of GLSL.

use std::fs;
use std::iter::once_with;
use std::path::{Path, PathBuf};
use std::process::Command;

use shaderpass::{Format, Pipeline, spirv};

use crate::peer;
use crate::processes::Child;
use crate::shaders::{FIVE_PASSES, Shader, beyond, tool};
use crate::stopwatch::{Table, race, time};

/// A batch has at least this many files, by copies, so that starting the process counts for little.
const FEWEST_FILES: usize = 100;

/// glslang takes so long to start that it is given only some of the files.
const MOST_OF_GLSL: usize = 12;

pub fn measure(table: &Table, shaders: &[Shader], scratch: &Path) {
    type Filter = fn(&Shader) -> bool;
    let kinds: [(&str, f64, Filter); 3] = [
        ("WGSL", 0.2, |it| it.format == Format::Wgsl),
        ("WGSL under 16 KiB", 0.7, |it| it.format == Format::Wgsl && it.is_small()),
        ("SPIR-V", 0.8, |it| it.format == Format::Spirv),
    ];
    for (kind, goal, is_taken) in kinds {
        let paths = shaders.iter().filter(|it| is_taken(it)).map(|it| it.path.clone());
        let times = once_with(|| batch(paths.collect(), scratch));
        table.row(&format!("batch of {kind} (ms)"), goal, times.flatten());
    }
    let times = beyond("khronos").into_iter().filter_map(|paths| batch(paths, scratch));
    table.row("batch of the Vulkan samples (ms)", 1.0, times);

    let mut sources = beyond("khronos-glsl").unwrap_or_default();
    sources.retain(|path| matches!(Format::from_path(path), Some(Format::Glsl(_))));
    let some = sources.iter().step_by(sources.len().div_ceil(MOST_OF_GLSL).max(1));
    let times = some.filter_map(|path| against_glslang(path, &scratch.join("out.spv")));
    table.row("a process for each GLSL file, against glslang (ms)", 0.05, times);
}

fn both_translate(path: &Path) -> Option<()> {
    let (format, bytes) = (Format::from_path(path)?, fs::read(path).ok()?);
    peer::translate(&peer::read(format, &bytes)?)?;
    let passes: Pipeline = FIVE_PASSES.parse().ok()?;
    spirv::write(&passes.transform(format.read("", &bytes).ok()?).ok()?.0).ok().map(drop)
}

/// The processor time of one process with one job.
fn batch(mut paths: Vec<PathBuf>, scratch: &Path) -> Option<[f64; 2]> {
    paths.retain(|path| both_translate(path).is_some());
    let inputs = tempfile::tempdir_in(scratch).unwrap();
    let count = FEWEST_FILES.checked_next_multiple_of(paths.len())?;
    for (number, path) in paths.iter().cycle().take(count).enumerate() {
        let name = Path::new(&number.to_string()).with_extension(path.extension()?);
        fs::copy(path, inputs.path().join(name)).unwrap();
    }
    let output = scratch.join("batch");
    let mut ours = Child::our_batch(inputs.path(), "1", &output);
    let mut theirs = Child::naga(inputs.path(), &output);
    Some(race(|| ours.processor_time(&output), || theirs.processor_time(&output)))
}

fn against_glslang(path: &Path, output: &Path) -> Option<[f64; 2]> {
    let mut theirs = Command::new(tool("glslangValidator"));
    theirs.arg("-V").arg(path).arg("-o").arg(output);
    let is_read = Format::from_path(path)?.read("", &fs::read(path).ok()?).is_ok();
    if !is_read || !theirs.output().ok()?.status.success() {
        return None;
    }
    let mut ours = Child::ours(path, FIVE_PASSES, output);
    Some(race(|| ours.time(output), || time(|| theirs.output().unwrap())))
}
