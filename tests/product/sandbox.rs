//! Running the command line in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A folder to run in, with `scene.wgsl` and an `out.wgsl` that must survive failures.
pub struct Sandbox {
    pub folder: TempDir,
    program: PathBuf,
}

const PRECIOUS: &str = "// precious\n";

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self {
            folder: tempfile::tempdir().unwrap(),
            program: env!("CARGO_BIN_EXE_shaderpass").into(),
        };
        sandbox.write("scene.wgsl", include_str!("../../examples/scene.wgsl"));
        sandbox.write("out.wgsl", PRECIOUS);
        sandbox
    }

    pub fn with_own_passes() -> Self {
        Self::with_example("own_command_line")
    }

    /// `cargo test` builds the examples beside the program.
    pub fn with_example(name: &str) -> Self {
        let sandbox = Self::new();
        let name = format!("examples/{name}{}", std::env::consts::EXE_SUFFIX);
        let program = sandbox.program.with_file_name("").join(name);
        assert!(program.exists(), "run `cargo build --examples` first");
        Self { program, ..sandbox }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// The names and the bytes of the files in a folder and in its folders.
    pub fn contents_of(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let with_bytes = |name: String| (name.clone(), fs::read(self.path(&name)).unwrap());
        self.files_in(name).into_iter().map(with_bytes).collect()
    }

    /// Runs a line of `sh`, in which `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> std::process::Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).arg(&self.program).current_dir(&self.folder).output().unwrap()
    }

    /// The names of the files in a folder and in its folders, in order.
    pub fn files_in(&self, name: &str) -> Vec<String> {
        let mut all = Vec::new();
        for entry in fs::read_dir(self.folder.path().join(name)).unwrap().map(Result::unwrap) {
            let path = format!("{name}/{}", entry.file_name().display());
            all.extend(if entry.path().is_dir() { self.files_in(&path) } else { vec![path] });
        }
        all.sort();
        all
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env("TMPDIR", self.folder.path())
            .env_remove("RUST_BACKTRACE")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// Runs a command line whose arguments have no spaces.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> Outcome {
        let outcome = self.pipe(&line.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(outcome.status, status, "{line}: {}", outcome.stderr);
        if status != 0 {
            assert_eq!((outcome.stdout.as_str(), self.read("out.wgsl").as_str()), ("", PRECIOUS));
        }
        outcome
    }
}
