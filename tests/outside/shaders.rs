//! Finding test shaders, and checking many at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use shaderpass::ir::{Override, Stage};
use shaderpass::pipeline::Validation;
use shaderpass::spirv::WriteOptions;
use shaderpass::{Format, Module, Pipeline, hlsl};

use crate::checkers::{spirv_as, to_words};

pub struct Shader {
    pub path: PathBuf,
    pub format: Format,
    pub bytes: Vec<u8>,
}

/// Whether `SHADERPASS_FULL=1` asks for all the data in place of a sample.
pub fn is_full() -> bool {
    std::env::var_os("SHADERPASS_FULL").is_some_and(|value| value == "1")
}

/// At most `most` of the items, evenly spread and the same on every run, or all if [`is_full`].
pub fn sample<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    if is_full() || count <= most {
        return items;
    }
    let is_taken = |index: usize| index * most % count < most;
    items.into_iter().enumerate().filter(|(index, _)| is_taken(*index)).map(|it| it.1).collect()
}

/// With `SHADERPASS_ONLY=a,b`, the paths that contain `a` or `b`.
pub fn selected(paths: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let parts = std::env::var("SHADERPASS_ONLY").ok()?;
    let is_named = |path: &&PathBuf| parts.split(',').any(|it| path.to_string_lossy().contains(it));
    Some(paths.iter().filter(is_named).cloned().collect())
}

/// A path in the public shaders that naga reads.
pub fn corpus_path(path: &str) -> PathBuf {
    folder_named_by("SHADERPASS_CORPUS").join(path)
}

/// A path in the public shaders beyond those.
pub fn beyond_path(path: &str) -> PathBuf {
    folder_named_by("SHADERPASS_BEYOND").join(path)
}

fn folder_named_by(variable: &str) -> PathBuf {
    match std::env::var_os(variable) {
        Some(folder) => folder.into(),
        None => panic!("set {variable} to a folder of shaders: see docs/testing.md"),
    }
}

/// The shader files under a folder, sorted.
pub fn shader_paths(folder: &Path) -> Vec<PathBuf> {
    let (mut pending, mut paths) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if is_assembly(&path) || Format::from_path(&path).is_some_and(|it| it.can_read()) {
            paths.push(path);
        }
    }
    assert!(!paths.is_empty(), "there is no shader in {}", folder.display());
    paths.sort();
    paths
}

fn is_assembly(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "spvasm")
}

impl Shader {
    /// Loads a file, and assembles it if it is SPIR-V assembly.
    pub fn load(path: PathBuf) -> Self {
        let bytes = std::fs::read(&path).unwrap();
        if is_assembly(&path) {
            return Self { bytes: spirv_as(&bytes), format: Format::Spirv, path };
        }
        Self { bytes, format: Format::from_path(&path).unwrap(), path }
    }

    pub fn all_in(folder: &Path) -> Vec<Self> {
        shader_paths(folder).into_iter().map(Self::load).collect()
    }

    /// A [`sample`] of a folder's shaders, unless some are [`selected`].
    pub fn sample_in(folder: &Path, most: usize) -> Vec<Self> {
        let paths = shader_paths(folder);
        let paths = selected(&paths).unwrap_or_else(|| sample(paths, most));
        paths.into_iter().map(Self::load).collect()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    /// Whether its path ends with one of these.
    pub fn is_among(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| self.path.ends_with(path))
    }

    /// The words of a SPIR-V file.
    pub fn words(&self) -> Vec<u32> {
        to_words(&self.bytes)
    }

    /// Whether made-up inputs have it index past an array of samplers, which may crash the driver.
    pub fn strays(&self) -> bool {
        self.is_among(&[
            "descriptor_heap/glsl/cube.frag",
            "descriptor_heap/glsl/cube.frag.spv",
            "descriptor_heap/hlsl/cube.frag.spv",
            "descriptor_heap/slang/cube.frag.spv",
        ])
    }

    pub fn read(&self) -> Result<Module, String> {
        self.format
            .read(&self.path.display().to_string(), &self.bytes)
            .map_err(|error| error.to_string())
    }

    /// The module after all of the five passes but `shader_io_spirv`.
    pub fn after_four_passes(&self, locations: &str) -> Result<Module, String> {
        self.after(&four_passes(locations))
    }

    pub fn after(&self, pipeline: &str) -> Result<Module, String> {
        let mut module = self.read()?;
        let pipeline: Pipeline = pipeline.parse().unwrap();
        pipeline.run(&mut module).map_err(|error| error.to_string())?;
        Ok(module)
    }

    /// What naga makes of it without us.
    pub fn read_by_naga(&self) -> Result<naga::Module, String> {
        use naga::front::{glsl, spv, wgsl};
        let read_glsl = |stage: naga::ShaderStage| {
            glsl::Frontend::default()
                .parse(&stage.into(), self.text())
                .map_err(|error| error.to_string())
        };
        match self.format {
            Format::Wgsl => wgsl::parse_str(self.text()).map_err(|error| error.to_string()),
            Format::Glsl(Stage::Vertex) => read_glsl(naga::ShaderStage::Vertex),
            Format::Glsl(Stage::Fragment) => read_glsl(naga::ShaderStage::Fragment),
            Format::Glsl(_) => read_glsl(naga::ShaderStage::Compute),
            _ => {
                let options = spv::Options {
                    adjust_coordinate_space: false,
                    strict_capabilities: false,
                    ..Default::default()
                };
                spv::parse_u8_slice(&self.bytes, &options).map_err(|error| error.to_string())
            }
        }
    }
}

pub fn four_passes(locations: &str) -> String {
    format!(
        "pass_workgroup_id_as_argument(builtins=[workgroup_id, num_workgroups]), pass_matrix_by_pointer, \
         truncate_interstage_variables(locations={locations}), promote_initializers"
    )
}

/// Options that validate after each step, and set each override without a default to 1.
pub fn options_for(module: &Module) -> WriteOptions {
    let unset =
        module.find_all::<Override>().into_iter().filter(|declared| declared.default.is_none());
    let key = |value| {
        module
            .attributes(value)
            .id
            .map(|id| id.to_string())
            .or(module.name(value).map(str::to_owned))
    };
    let mut options = WriteOptions::default();
    options.overrides.extend(unset.filter_map(|declared| Some((key(declared.result)?, 1.0))));
    options.validation = Validation::All;
    options
}

/// [`options_for`], for HLSL.
pub fn hlsl_options_for(module: &Module) -> hlsl::WriteOptions {
    let (like, mut options) = (options_for(module), hlsl::WriteOptions::default());
    (options.overrides, options.validation) = (like.overrides, like.validation);
    options
}

/// The first of the expected causes that an error contains. Any other error stays one.
pub fn known_cause(error: impl ToString, causes: &[&'static str]) -> Result<&'static str, String> {
    let error = error.to_string();
    causes.iter().copied().find(|cause| error.contains(cause)).ok_or(error)
}

/// Prints how often each outcome occurs, and returns those counts.
pub fn tally<'a>(
    label: &str,
    outcomes: impl IntoIterator<Item = &'a str>,
) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for outcome in outcomes {
        *counts.entry(outcome).or_default() += 1;
    }
    for (outcome, count) in &counts {
        println!("{count} {label} {outcome}");
    }
    counts
}

/// Runs `check` on every item, on all cores, and fails with every error.
#[track_caller]
pub fn check_all<T: Sync, R: Send>(
    items: &[T],
    name: impl Fn(&T) -> &Path + Sync,
    check: impl Fn(&T) -> Result<R, String> + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, check(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut outcomes: Vec<_> = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    outcomes.sort_by_key(|&(index, _)| index);
    let mut results = Vec::new();
    let mut failures = Vec::new();
    for (index, outcome) in outcomes {
        match outcome {
            Ok(result) => results.push(result),
            Err(error) => {
                failures.push(format!("FAILED {}: {error}", name(&items[index]).display()))
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} of {} failed\n{}",
        failures.len(),
        items.len(),
        failures.join("\n")
    );
    results
}
