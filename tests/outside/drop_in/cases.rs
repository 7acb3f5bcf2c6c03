//! The shaders of `tests/cases/vulkan`, and the comment lines that say how to judge each.
//!
//! | Line | Means |
//! |---|---|
//! | `compile:` | how it becomes SPIR-V, if not by `glslangValidator -V --target-env vulkan1.1` |
//! | `expect:` | the first words of the first buffer, which starts zeroed, after two workgroups |
//! | `keeps:` | words that the disassembly of our SPIR-V must contain |
//! | `lacks:` | a text that it must not contain |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shaderpass::{Module, spirv};

use super::{Host, compare, run_both};
use crate::checkers::{run, spirv_dis, to_words, tool};
use crate::shaders::{check_all, options_for, selected, shader_paths};

const DEFAULT_RECIPE: &str = "glslangValidator -V --target-env vulkan1.1 IN -o OUT";

pub struct Case {
    pub path: PathBuf,
    /// GLSL or SPIR-V assembly.
    pub text: String,
    /// The SPIR-V that its `compile:` line gives.
    pub original: Vec<u32>,
}

impl Case {
    /// All cases, or those that `SHADERPASS_ONLY` names. They are compiled once in a process.
    pub fn all() -> &'static [Self] {
        static ALL: std::sync::LazyLock<Vec<Case>> = std::sync::LazyLock::new(|| {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/vulkan");
            let paths = shader_paths(&folder);
            check_all(&selected(&paths).unwrap_or(paths), |path| path, |path| Case::compile(path))
        });
        &ALL
    }

    fn compile(path: &Path) -> Result<Self, String> {
        let text = fs::read_to_string(path).unwrap();
        let mut case = Self { path: path.to_owned(), text, original: Vec::new() };
        let output = tempfile::NamedTempFile::new().unwrap();
        for step in case.lines("compile:").next().unwrap_or(DEFAULT_RECIPE).split("&&") {
            let mut words = step.split_whitespace();
            let mut command = Command::new(tool("conda/bin").join(words.next().unwrap()));
            for word in words {
                match word {
                    "IN" => command.arg(path),
                    "OUT" => command.arg(output.path()),
                    _ => command.arg(word),
                };
            }
            run(&mut command, &[])?;
        }
        case.original = to_words(&fs::read(output.path()).unwrap());
        Ok(case)
    }

    pub fn is_glsl(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension != "spvasm")
    }

    /// What follows the key, in each comment that starts with it.
    fn lines(&self, key: &'static str) -> impl Iterator<Item = &str> {
        let comments =
            self.text.lines().filter_map(|it| it.strip_prefix("//").or(it.strip_prefix(';')));
        comments.filter_map(move |comment| Some(comment.trim_start().strip_prefix(key)?.trim()))
    }

    /// Judges the SPIR-V of a module. Zeroing workgroup memory would add a barrier, which a
    /// `lacks:` line could not tell from the shader's own.
    pub fn judge_module(&self, module: &Module) -> Result<(), String> {
        let mut options = options_for(module);
        options.zero_workgroup_memory = self.lines("lacks:").all(|it| !it.contains("Barrier"));
        for optimize in [false, true] {
            options.optimize = optimize;
            self.judge(&spirv::write_with(module, &options).map_err(|error| error.to_string())?)?;
        }
        Ok(())
    }

    /// Fails unless `ours` can replace the original, and obeys the case's lines.
    fn judge(&self, ours: &[u32]) -> Result<(), String> {
        let expected = self.lines("expect:").flat_map(str::split_whitespace);
        let expected: Vec<u32> = expected.map(|word| word.parse().unwrap()).collect();
        if expected.is_empty() {
            compare(&self.original, ours)?.require_same()?;
        } else {
            let host = Host { has_zeroed_buffers: true, ..Host::default() };
            let (verdict, left) = run_both(&self.original, ours, &host)?;
            verdict.require_same()?;
            let words = &to_words(&left[0])[..expected.len()];
            if words != expected {
                return Err(format!("expected {expected:?}, but got {words:?}"));
            }
        }
        for word in self.lines("keeps:").flat_map(str::split_whitespace) {
            if !spirv_dis(ours).contains(word) {
                return Err(format!("ours lacks `{word}`"));
            }
        }
        for text in self.lines("lacks:") {
            if spirv_dis(ours).contains(text) {
                return Err(format!("ours has `{text}`"));
            }
        }
        Ok(())
    }
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn each_original_obeys_its_own_lines() {
    check_all(Case::all(), |case| &case.path, |case| case.judge(&case.original));
}

#[test]
#[ignore = "needs glslang, spirv-tools and lavapipe"]
fn a_line_that_is_not_obeyed_fails_the_case() {
    let text =
        "#version 450\nlayout(binding = 0) buffer B { uint word; }; void main() { word = 7; }";
    let original = crate::checkers::glslang_text("comp", text).unwrap();
    for (line, error) in [
        ("// expect: 8", "expected [8], but got [7]"),
        ("; keeps: OpStore Coherent", "ours lacks `Coherent`"),
        ("// lacks: OpConstant %uint 7", "ours has `OpConstant %uint 7`"),
    ] {
        let case = Case { path: PathBuf::new(), text: line.into(), original: original.clone() };
        assert_eq!(case.judge(&original), Err(error.into()));
    }
}
