//! The rows that take a whole process. This program plays both sides, so that they start alike.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use shaderpass::Format;

use crate::peer;
use crate::shaders::{FIVE_PASSES, Shader};
use crate::stopwatch::{Table, race, time};

const ROLE: &str = "SHADERPASS_BENCH_ROLE";

/// If this process is a child, does its work. It prints its processor time in nanoseconds, and then
/// its peak memory, where Linux tells.
pub fn play_role() -> Option<ExitCode> {
    let status = match std::env::var(ROLE).ok()?.as_str() {
        "shaderpass" => shaderpass::cli::main(),
        _ => {
            let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
            translate_by_naga(&paths[0], &paths[1]);
            ExitCode::SUCCESS
        }
    };
    let spent = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    println!("{}", spent.tv_sec * 1_000_000_000 + spent.tv_nsec);
    let facts = fs::read_to_string("/proc/self/status").unwrap_or_default();
    facts.lines().filter_map(|line| line.strip_prefix("VmHWM:")).for_each(|it| println!("{it}"));
    Some(status)
}

/// A file to a file, or the files of a folder to a folder.
fn translate_by_naga(input: &Path, output: &Path) {
    if let Ok(entries) = fs::read_dir(input) {
        fs::create_dir_all(output).unwrap();
        for entry in entries.map(Result::unwrap) {
            translate_by_naga(&entry.path(), &output.join(entry.file_name()).with_extension("spv"));
        }
        return;
    }
    let module = peer::read(Format::from_path(input).unwrap(), &fs::read(input).unwrap());
    fs::write(output, shaderpass::spirv::to_bytes(&peer::translate(&module.unwrap()).unwrap()))
        .unwrap();
}

pub struct Child(Command);

impl Child {
    fn new(role: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.env(ROLE, role);
        Self(command)
    }

    pub fn ours(input: &Path, pipeline: &str, output: &Path) -> Self {
        let mut child = Self::new("shaderpass");
        child.0.arg("run").arg(input).args(["-p", pipeline, "-o"]).arg(output);
        child
    }

    /// From the files of a folder to SPIR-V files, with the five passes.
    pub fn our_batch(input: &Path, jobs: &str, output: &Path) -> Self {
        let mut child = Self::new("shaderpass");
        child.0.arg("run").arg(input).args(["-p", FIVE_PASSES, "--to", "spirv", "--jobs", jobs]);
        child.0.arg("--out-dir").arg(output).env("TMPDIR", output.parent().unwrap());
        child
    }

    pub fn naga(input: &Path, output: &Path) -> Self {
        let mut child = Self::new("naga");
        child.0.args([input, output]);
        child
    }

    /// Writes to a new file or folder, so that the disk's cost of replacing files is left out.
    pub fn time(&mut self, output: &Path) -> Duration {
        let taken = time(|| self.0.output().unwrap());
        put_aside(output);
        taken
    }

    /// [`time`](Self::time), by the processor's clock. The child must succeed.
    pub fn processor_time(&mut self, output: &Path) -> Duration {
        let taken = Duration::from_nanos(self.figure(0).unwrap() as u64);
        put_aside(output);
        taken
    }

    /// In MiB. It is the median of nine runs, since one is off by a few hundred KiB.
    pub fn peak_memory(&mut self) -> Option<f64> {
        let mut peaks = (0..9).map(|_| self.one_peak()).collect::<Option<Vec<_>>>()?;
        peaks.sort_by(f64::total_cmp);
        Some(peaks[4])
    }

    fn one_peak(&mut self) -> Option<f64> {
        Some(self.figure(1)? / 1024.0)
    }

    /// Runs the child, and gives one of the numbers that it prints.
    fn figure(&mut self, index: usize) -> Option<f64> {
        let output = self.0.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        str::from_utf8(&output.stdout).ok()?.split_whitespace().nth(index)?.parse().ok()
    }
}

fn put_aside(output: &Path) {
    let aside = tempfile::tempdir_in(output.parent().unwrap()).unwrap().keep();
    fs::rename(output, aside.join("done")).unwrap();
}

pub fn measure(table: &Table, shaders: &[Shader], scratch: &Path) {
    let output = scratch.join("out.spv");
    let pair =
        |it: &Shader| [Child::ours(&it.path, FIVE_PASSES, &output), Child::naga(&it.path, &output)];
    let memory = |shader| pair(shader).map(|mut child| child.peak_memory());
    for (format, name, goal) in [(Format::Wgsl, "WGSL", 1.1), (Format::Spirv, "SPIR-V", 1.3)] {
        let times = shaders.iter().filter(|it| it.format == format).map(|shader| {
            let [mut ours, mut theirs] = pair(shader);
            // Which also checks that both succeed.
            _ = (ours.one_peak(), theirs.one_peak());
            race(|| ours.time(&output), || theirs.time(&output))
        });
        table.row(&format!("whole process from {name} (ms)"), goal, times);
    }
    let largest = shaders.iter().max_by_key(|it| it.size).into_iter().map(memory);
    table.row(
        "peak memory on the largest shader (MiB)",
        0.8,
        largest.filter_map(|[a, b]| Some([a?, b?])),
    );

    let folder = scratch.join("many");
    let many = std::env::var_os("SHADERPASS_CORPUS").into_iter().map(|corpus| {
        let [mut two, mut one] =
            ["2", "1"].map(|jobs| Child::our_batch(corpus.as_ref(), jobs, &folder));
        race(|| two.time(&folder), || one.time(&folder))
    });
    table.row("two jobs, against one, on SHADERPASS_CORPUS (ms)", 0.6, many);
}
