//! Calling spirv-tools, glslang and Tint. A missing tool fails the test.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use naga::back::{pipeline_constants::process_overrides, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderpass::spirv::to_bytes;

pub fn tool(path: &str) -> PathBuf {
    let tools =
        std::env::var_os("SHADERPASS_TOOLS").expect("run `.ci/setup && . .tools/env` first");
    Path::new(&tools).join(path)
}

pub fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap_or_else(|error| panic!("cannot run {piped:?}: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    if status.success() {
        Ok(stdout)
    } else {
        // glslang prints its errors as output.
        let said = if stderr.is_empty() { stdout } else { stderr };
        Err(format!("{status}: {}", String::from_utf8_lossy(&said)))
    }
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// glslang's SPIR-V for a file, for Vulkan 1.1 unless the arguments name another target.
pub fn glslang(path: &Path, arguments: &[&str]) -> Result<Vec<u32>, String> {
    let output = tempfile::NamedTempFile::new().unwrap();
    let mut command = Command::new(tool("conda/bin/glslangValidator"));
    if !arguments.contains(&"--target-env") {
        command.args(["--target-env", "vulkan1.1"]);
    }
    run(command.arg("-V").args(arguments).arg(path).arg("-o").arg(output.path()), &[])?;
    Ok(to_words(&std::fs::read(output.path()).unwrap()))
}

/// [`glslang`] for a text. `stage` is an extension, such as `comp`.
pub fn glslang_text(stage: &str, text: &str) -> Result<Vec<u32>, String> {
    let file = tempfile::NamedTempFile::with_suffix(format!(".{stage}")).unwrap();
    std::fs::write(file.path(), text).unwrap();
    glslang(file.path(), &[])
}

/// The module after `spirv-opt -O`.
pub fn spirv_opt_fully(words: &[u32]) -> Result<Vec<u32>, String> {
    let mut command = Command::new(tool("conda/bin/spirv-opt"));
    run(command.args(["-O", "--skip-validation", "-o", "-", "-"]), &to_bytes(words))
        .map(|bytes| to_words(&bytes))
}

/// The module after `spirv-opt -Os`, without names and lines.
pub fn spirv_opt_for_size(words: &[u32]) -> Result<Vec<u32>, String> {
    let mut command = Command::new(tool("conda/bin/spirv-opt"));
    let arguments = ["-Os", "--strip-debug", "--strip-nonsemantic", "--skip-validation"];
    run(command.args(arguments).args(["-o", "-", "-"]), &to_bytes(words))
        .map(|bytes| to_words(&bytes))
}

pub fn spirv_dis(words: &[u32]) -> String {
    let text = run(Command::new(tool("conda/bin/spirv-dis")).arg("-"), &to_bytes(words));
    String::from_utf8_lossy(&text.unwrap()).into_owned()
}

pub fn spirv_as(text: &[u8]) -> Vec<u8> {
    run(
        Command::new(tool("conda/bin/spirv-as")).args([
            "--target-env",
            "vulkan1.1",
            "-o",
            "-",
            "-",
        ]),
        text,
    )
    .unwrap()
}

/// The same shader in SSA form, with phis, as an optimising compiler would hand it to us.
pub fn spirv_opt(words: &[u32]) -> Vec<u8> {
    let passes = [
        "--skip-validation",
        "--eliminate-dead-branches",
        "--ssa-rewrite",
        "--merge-blocks",
        "--eliminate-dead-code-aggressive",
    ];
    run(
        Command::new(tool("conda/bin/spirv-opt")).args(passes).args(["-o", "-", "-"]),
        &to_bytes(words),
    )
    .unwrap()
}

pub fn spirv_val(words: &[u32]) -> Result<(), String> {
    spirv_val_with(words, &["--target-env", "vulkan1.1"])
}

pub fn spirv_val_with(words: &[u32], arguments: &[&str]) -> Result<(), String> {
    let mut command = Command::new(tool("conda/bin/spirv-val"));
    run(command.args(arguments).arg("-"), &to_bytes(words)).map(drop)
}

/// Tint's first error for each WGSL text.
pub fn tint(sources: &[&str]) -> Vec<Option<String>> {
    let verdicts = tempfile::NamedTempFile::new().unwrap();
    run(
        Command::new("node").arg(tool("tint/check.js")).arg(verdicts.path()),
        &serde_json::to_vec(sources).unwrap(),
    )
    .unwrap();
    let verdicts: Vec<_> = serde_json::from_reader(verdicts.reopen().unwrap()).unwrap();
    assert_eq!(verdicts.len(), sources.len());
    verdicts
}

/// naga's SPIR-V for a module. An override without a default is set to 1.
pub fn naga_spirv(module: &naga::Module) -> Result<Vec<u32>, String> {
    naga_spirv_for(module, None)
}

/// The same for one compute entry point, and then with indices clamped as we clamp them.
pub fn naga_spirv_for(module: &naga::Module, entry: Option<&str>) -> Result<Vec<u32>, String> {
    let write = || -> Result<_, Box<dyn std::error::Error>> {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)?;
        let unset = module.overrides.iter().filter(|(_, declared)| declared.init.is_none());
        let values = unset.filter_map(|(_, declared)| {
            declared.id.map(|id| id.to_string()).or(declared.name.clone())
        });
        let (module, info) = process_overrides(
            module,
            &info,
            entry.map(|name| (naga::ShaderStage::Compute, name)),
            &values.map(|key| (key, 1.0)).collect(),
        )?;
        let mut options = spv::Options { lang_version: (1, 3), ..spv::Options::default() };
        options.flags.remove(spv::WriterFlags::DEBUG);
        if entry.is_some() {
            let policies = &mut options.bounds_check_policies;
            (policies.index, policies.buffer) =
                (naga::proc::BoundsCheckPolicy::Restrict, naga::proc::BoundsCheckPolicy::Restrict);
        }
        Ok(spv::write_vec(&module, &info, &options, None)?)
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        write().map_err(|error| format!("{error:?}"))
    }));
    outcome.unwrap_or(Err("naga panicked".into()))
}

#[test]
#[ignore = "needs spirv-val and Tint"]
fn the_checkers_tell_good_from_bad() {
    let verdicts = tint(&["fn f() {}", "fn f() -> u32 {}"]);
    assert!(verdicts[0].is_none() && verdicts[1].is_some(), "{verdicts:?}");
    let words = naga_spirv(
        &naga::front::wgsl::parse_str("@compute @workgroup_size(1) fn main() {}").unwrap(),
    )
    .unwrap();
    assert_eq!(spirv_val(&words), Ok(()));
    assert!(spirv_val(&words[..words.len() - 1]).is_err());
}
