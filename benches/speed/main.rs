//! `cargo bench`: our time, memory and output size as ratios to a peer's in the same run.
//!
//! `SHADERPASS_BENCH` names a folder of shaders. Without it, random modules are used. An argument
//! picks the rows that contain it.

mod batches;
mod in_process;
mod peer;
mod processes;
mod reading_glsl;
mod reading_spirv;
mod reading_wgsl;
mod rules;
mod scaling;
mod shaders;
mod stopwatch;

use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(status) = processes::play_role() {
        return status;
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let table = stopwatch::Table::new(std::env::args().skip(1).find(|it| !it.starts_with('-')));
    let shaders = shaders::load(folder.path());
    in_process::measure(&table, &shaders);
    rules::measure(&table, &shaders);
    reading_wgsl::measure(&table, &shaders, folder.path());
    reading_spirv::measure(&table, &shaders, folder.path());
    reading_glsl::measure(&table, &shaders, folder.path());
    batches::measure(&table, &shaders, folder.path());
    processes::measure(&table, &shaders, folder.path());
    scaling::measure(&table, folder.path());
    ExitCode::SUCCESS
}
