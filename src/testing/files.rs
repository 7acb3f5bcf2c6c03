//! File tests.

use std::path::{Path, PathBuf};
use std::{fs, io};

use similar::TextDiff;

use crate::directive::directive;
use crate::verify::Verifier;
use crate::{Format, Pipeline};

const DIVIDER: &str = "// ---- expected ----\n";
const ACCEPT: &str = "SHADERPASS_ACCEPT";

/// The file tests in a folder, at any depth. Each file holds its pipeline, its input and the expected result.
///
/// ```text
/// // pipeline: canonical_comparisons
/// fn is_lit(x: f32) -> bool { return x > 0.5; }
///
/// // ---- expected ----
/// fn is_lit(x: f32) -> bool {
///     return 0.5 < x;
/// }
/// ```
///
/// The extension of a file gives its format. The result is written as WGSL for a `.wgsl` file and
/// as IR for any other; `// to:` with `ir`, `wgsl` or `hlsl` at the top says otherwise. Remarks and
/// counters come before it. A pipeline that changes nothing gives `// unchanged`, and one that
/// fails gives `// error: ` and the cause. Without a pipeline, the file is only read and written.
///
/// Write the part above the line, and run the test with `SHADERPASS_ACCEPT=1` to fill in the rest.
/// A pass that changes what the input computes fails its test, whatever it says there.
///
/// ```no_run
/// #[test]
/// fn passes_give_the_expected_output() {
///     shaderpass::testing::FileTests::new("tests/filetests").run();
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `run`"]
#[allow(clippy::test_attr_in_doctest, reason = "the example is a test")]
pub struct FileTests {
    root: PathBuf,
    accept: bool,
    idempotent: bool,
    verifier: Option<Verifier>,
}

impl FileTests {
    /// The tests in a folder, or in one file. `cargo test` runs in the folder of the package.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let accept = std::env::var_os(ACCEPT).is_some_and(|value| value == "1");
        Self { root: path.into(), accept, idempotent: false, verifier: Some(Verifier::new()) }
    }

    /// Also demands that running each pipeline a second time changes nothing.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    /// Sets how each pass is [verified](crate::verify), or with `None`, that it is not.
    pub fn verify(self, verifier: impl Into<Option<Verifier>>) -> Self {
        Self { verifier: verifier.into(), ..self }
    }

    /// Whether to write each result into its file, not compare it. By default `SHADERPASS_ACCEPT`
    /// decides.
    pub fn accept(self, accept: bool) -> Self {
        Self { accept, ..self }
    }

    /// Runs every test.
    ///
    /// # Panics
    /// With a diff for each test that fails, or if there is no test.
    #[track_caller]
    pub fn run(self) {
        let mut files = Vec::new();
        if let Err(error) = collect(&self.root, &mut files) {
            panic!("cannot read {}: {error}", self.root.display());
        }
        assert!(!files.is_empty(), "there is no shader in {}", self.root.display());
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let report = |(path, format): &(PathBuf, _)| {
            Some(format!("{}: {}", path.display(), self.check(path, *format).err()?))
        };
        let failures: Vec<_> = files.iter().filter_map(report).collect();
        assert!(
            failures.is_empty(),
            "{} of {} file tests failed\n\n{}",
            failures.len(),
            files.len(),
            failures.join("\n\n")
        );
    }

    fn check(&self, path: &Path, format: Format) -> Result<(), String> {
        let text =
            fs::read_to_string(path).map_err(|error| error.to_string())?.replace("\r\n", "\n");
        let (input, expected) = text.split_once(DIVIDER).unwrap_or((&text, ""));
        let actual = self.output(&path.display().to_string(), format, input)?;
        if actual == expected {
            return Ok(());
        }
        if self.accept {
            return fs::write(path, format!("{}\n\n{DIVIDER}{actual}", input.trim_end()))
                .map_err(|error| error.to_string());
        }
        let diff = TextDiff::from_lines(expected, actual.as_str())
            .unified_diff()
            .header("expected", "actual")
            .to_string();
        Err(format!(
            "the result differs; if it is right, run the test again with {ACCEPT}=1\n{diff}"
        ))
    }

    /// What belongs below the line. A test that is itself broken is an error, and is never accepted.
    fn output(&self, name: &str, format: Format, input: &str) -> Result<String, String> {
        let steps = directive(input, "pipeline");
        let pipeline =
            steps.unwrap_or_default().parse::<Pipeline>().map_err(|error| error.to_string())?;
        let to = match (directive(input, "to"), format) {
            (Some("wgsl"), _) | (None, Format::Wgsl) => Format::Wgsl,
            (Some("hlsl"), _) => Format::Hlsl,
            (Some("ir") | None, _) => Format::Ir,
            (Some(other), _) => {
                return Err(format!("`to:` takes `hlsl`, `ir` or `wgsl`, not `{other}`"));
            }
        };
        let mut module = format.read(name, input.as_bytes()).map_err(|error| error.to_string())?;
        // Only the cause is kept of a message, since lines of Rust drift.
        let comment =
            |kind: &str, text: &str| format!("// {kind}: {}\n", text.replace('\n', "\n// "));
        let input = module.clone();
        let report = match pipeline.run(&mut module) {
            Ok(report) => report,
            Err(error) => return Ok(comment("error", error.message())),
        };
        if let Some(verifier) = self.verifier {
            let verifying = Pipeline::builder().pass(pipeline.clone()).verify(verifier).build();
            verifying
                .map_err(|it| it.to_string())?
                .transform(input)
                .map_err(|it| it.to_string())?;
        }
        let mut output: String =
            report.remarks().map(|remark| comment("remark", remark.text())).collect();
        let counters = report.passes().iter().flat_map(|record| &record.counters);
        output.extend(
            counters.map(|(counter, total)| comment("count", &format!("{counter} = {total}"))),
        );
        output += &match to.write(&module) {
            _ if steps.is_some() && !report.changed() => "// unchanged\n".to_owned(),
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => comment("error", error.message()),
        };
        if self.idempotent
            && pipeline
                .run(&mut module)
                .map_err(|error| format!("on a second run, {error}"))?
                .changed()
        {
            return Err(format!("a second run changed the module again, to:\n{module}"));
        }
        Ok(output)
    }
}

fn collect(path: &Path, files: &mut Vec<(PathBuf, Format)>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            collect(&entry?.path(), files)?;
        }
        return Ok(());
    }
    files.extend(
        Format::from_path(path)
            .filter(|format| format.can_read())
            .map(|format| (path.to_owned(), format)),
    );
    Ok(())
}
