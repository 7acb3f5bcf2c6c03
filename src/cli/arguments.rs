//! What the command line accepts.

use std::num::NonZero;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::ir::Binding;
use crate::pipeline::Validation;
use crate::verify::Verifier;

const EXAMPLES: &str = "\
Examples:
  shaderpass run scene.wgsl -p pass_matrix_by_pointer -o out.wgsl
  shaderpass run blur.comp -p 'pass_workgroup_id_as_argument, promote_initializers' --to wgsl
  shaderpass run scene.wgsl -p 'truncate_interstage_variables(locations=[0, 2])' --print-changed
  shaderpass run scene.wgsl --entry paint --override gain=2 -o paint.spv
  shaderpass run shaders/ -p optimize --verify --to hlsl --out-dir build/
  shaderpass run lit.frag -D SHADOWS -D LIGHTS=4 -I include/ -o lit.spv
  shaderpass run lit.spv -p optimize --keep-overrides --debug-lines -o fast.spv
  shaderpass run lit.spv -p port_to_webgpu --minify -o lit.wgsl
  shaderpass run scene.wgsl --entry paint --glsl-version 300es -o paint.frag
  shaderpass reflect lit.spv
  shaderpass check shaders/
  shaderpass explain shader_io_spirv";

const CHECK_EXAMPLES: &str = "\
Examples:
  shaderpass check scene.wgsl
  shaderpass check shaders/ --deny-warnings
  shaderpass run lit.frag --to wgsl | shaderpass check -";

const EVAL_EXAMPLES: &str = "\
Examples:
  shaderpass eval blur.wgsl --buffer 0:0=1,2,3,4 --workgroups 2
  shaderpass eval scene.wgsl --entry paint --input 0=0.5,0.25 --input position=10.5,3.5,0,1
  shaderpass eval scene.wgsl --entry paint --seed 3 -p my_pass";

const DECODE_EXAMPLES: &str = "\
Examples:
  shaderpass run blur.comp -p printf_to_buffer --results key.json -o blur.spv
  shaderpass decode key.json buffer.bin";

const REDUCE_EXAMPLES: &str = "\
Examples:
  shaderpass reduce scene.wgsl -p my_pass -o small.sir
  shaderpass reduce reproducer.sir -o small.sir";

/// Runs compiler passes on WGSL, SPIR-V and GLSL shaders.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Reads shaders, runs a pipeline on each, and writes the results
    #[command(after_help = EXAMPLES)]
    Run(Box<Run>),
    /// Gives a browser's verdict on WGSL, and exits with 0 only if it would accept every input
    #[command(after_help = CHECK_EXAMPLES)]
    Check(Check),
    /// Runs an entry point without a GPU, and shows what it computes
    #[command(after_help = EVAL_EXAMPLES)]
    Eval(Box<Eval>),
    /// Shrinks a shader on which a pipeline fails or changes the results, and writes a reproducer
    #[command(after_help = REDUCE_EXAMPLES)]
    Reduce(Box<Reduce>),
    /// Prints a shader's entry points, resources, struct layouts and overrides as JSON
    Reflect(Reflect),
    /// Shows what check_nan, count_coverage or printf_to_buffer had a shader write to its buffer
    #[command(after_help = DECODE_EXAMPLES)]
    Decode(Decode),
    /// Lists the passes and presets
    List {
        /// Give all that they declare, as JSON
        #[arg(long)]
        json: bool,
    },
    /// Shows the manual page of a pass or a preset
    Explain {
        /// Its name
        pass: String,
    },
}

#[derive(Args)]
pub struct Run {
    /// A .wgsl, .spv, .vert, .frag, .comp, .glsl or .sir file, or - for standard input; with
    /// --out-dir, any number of files and folders
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Write the result to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write a result for each input into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "report", "reproducer"])]
    pub out_dir: Option<PathBuf>,
    /// How many files to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub reading: Reading,
    /// The format of the result [default: by its extension, or ir]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<OutputFormat>,
    /// Write only this entry point, and what it uses
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// Replace an override, by its name or its id, with a number, true or false
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = assignment)]
    pub overrides: Vec<(String, f64)>,
    /// Negate the y of the position
    #[arg(long)]
    pub flip_y: bool,
    /// Write the shortest WGSL with the same interface
    #[arg(long)]
    pub minify: bool,
    /// The version of the GLSL that is written: 300es for WebGL 2, 320es, or 330 to 460 [default: 310es]
    #[arg(long, value_name = "VERSION")]
    pub glsl_version: Option<String>,
    /// Write what each pass returned, counted and said to this file
    #[arg(long, value_name = "FILE.json")]
    pub results: Option<PathBuf>,

    /// Show the pipeline, with presets expanded, and the lowering that follows it
    #[arg(long, help_heading = "Debugging")]
    pub print_pipeline: bool,
    /// Show a diff of the IR after each pass that changes it
    #[arg(long, help_heading = "Debugging")]
    pub print_changed: bool,
    /// Show the time and the counters of each pass
    #[arg(long, help_heading = "Debugging")]
    pub timings: bool,
    /// Write a page with each pass, its time, its remarks and its diff
    #[arg(long, value_name = "FILE.html", help_heading = "Debugging")]
    pub report: Option<PathBuf>,
    /// Where to put the reproducer if a pass fails [default: in the temporary folder]
    #[arg(long, value_name = "FILE.sir", help_heading = "Debugging")]
    pub reproducer: Option<PathBuf>,

    #[command(flatten)]
    pub passes: Passes,
    #[command(flatten, next_help_heading = "SPIR-V, HLSL, MSL and GLSL output")]
    pub safety: SafetyFlags,
    #[command(flatten, next_help_heading = "SPIR-V output")]
    pub spirv: SpirvFlags,
    #[command(flatten, next_help_heading = "HLSL output")]
    pub hlsl: HlslFlags,
}

#[derive(Args)]
pub struct Check {
    /// WGSL files, folders to search for .wgsl files, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Fail on a warning too
    #[arg(long)]
    pub deny_warnings: bool,
    /// How many files to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
}

/// How shaders are read.
#[derive(Args, Clone, Default)]
pub struct Reading {
    /// The format of the input [default: by its extension]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<InputFormat>,
    /// Fail on a warning, and write no shader
    #[arg(long)]
    pub deny_warnings: bool,
    /// Define a macro, as 1 unless a value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define, help_heading = "GLSL input")]
    pub defines: Vec<(String, String)>,
    /// Let #include search this folder, after that of the including file
    #[arg(short = 'I', value_name = "DIR", help_heading = "GLSL input")]
    pub include_folders: Vec<PathBuf>,
}

/// The pipeline, and how it is checked.
#[derive(Args)]
pub struct Passes {
    /// The passes to run, as in 'a, b(max=3), repeat(c, d)'; may be given several times
    #[arg(short, long, display_order = 0)]
    pub pipeline: Vec<String>,
    /// When to validate the IR [default: each]
    #[arg(long, value_name = "WHEN", value_parser = validation())]
    pub validate: Option<Validation>,
    /// Stop after N passes, to find by bisection the one that does harm
    #[arg(long, value_name = "N", help_heading = "Debugging")]
    pub limit: Option<usize>,
    #[command(flatten, next_help_heading = "Verifying")]
    pub verify: VerifyFlags,
}

#[derive(Args, Clone, Copy, Default)]
pub struct VerifyFlags {
    /// Test that each pass leaves what the shader computes as it was
    #[arg(long)]
    pub verify: bool,
    /// Verify, and fail if something cannot be run
    #[arg(long = "verify-strict")]
    pub strict: bool,
    /// Verify, starting from this seed [default: 0]
    #[arg(long = "verify-seed", value_name = "N")]
    pub seed: Option<u64>,
    /// Verify, with about N runs of each entry point [default: 32]
    #[arg(long = "verify-runs", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: Option<u32>,
    /// Verify, letting floats differ by this share [default: 0.0001]
    #[arg(long = "verify-tolerance", value_name = "SHARE", value_parser = share)]
    pub tolerance: Option<f64>,
}

impl VerifyFlags {
    pub fn verifier(&self) -> Option<Verifier> {
        let is_tuned = self.seed.is_some() || self.runs.is_some() || self.tolerance.is_some();
        if !(self.verify || self.strict || is_tuned) {
            return None;
        }
        let mut verifier = Verifier::new().strict(self.strict);
        if let Some(seed) = self.seed {
            verifier = verifier.seed(seed);
        }
        if let Some(runs) = self.runs {
            verifier = verifier.runs(runs);
        }
        if let Some(tolerance) = self.tolerance {
            verifier = verifier.tolerance(tolerance);
        }
        Some(verifier)
    }
}

#[derive(Args)]
pub struct Eval {
    /// The shader, or - for standard input
    #[arg(value_name = "INPUT")]
    pub shader: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The passes to run first
    #[arg(short, long)]
    pub pipeline: Vec<String>,
    /// The entry point, or any function that takes only values [default: the only entry point]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The first scalars of the buffer at GROUP:BINDING or of the 'immediates', or @FILE for its bytes
    #[arg(long = "buffer", value_name = "G:B=NUMBERS", value_parser = pair)]
    pub buffers: Vec<(String, String)>,
    /// The lanes of the input at a location, of a builtin, or of a function's parameter by position
    #[arg(long = "input", value_name = "WHICH=NUMBERS", value_parser = pair)]
    pub inputs: Vec<(String, String)>,
    /// The value of an override, by its name or its id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = assignment)]
    pub overrides: Vec<(String, f64)>,
    /// The size of the dispatch [default: 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = extents)]
    pub workgroups: Option<[u32; 3]>,
    /// Make up all that is not given, as --verify does with this seed, and do not leave it zero
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The invocations in a subgroup [default: 8]
    #[arg(long, value_name = "N")]
    pub subgroup_size: Option<u32>,
    /// Give up after this many instructions [default: 100000000]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
}

#[derive(Args)]
pub struct Reflect {
    /// The shader, or - for standard input
    #[arg(value_name = "INPUT")]
    pub shader: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// The passes to run first
    #[arg(short, long)]
    pub pipeline: Vec<String>,
}

#[derive(Args)]
pub struct Decode {
    /// What --results wrote when the pass ran
    #[arg(value_name = "RESULTS.json")]
    pub results: PathBuf,
    /// The bytes of the buffer after the shader ran, or - for standard input
    pub buffer: PathBuf,
    /// The pass whose buffer it is, if several ran
    #[arg(long, value_parser = super::decode::PASSES)]
    pub pass: Option<String>,
    /// The shader whose buffer it is, if the results are of several
    #[arg(long, value_name = "NAME")]
    pub input: Option<String>,
    /// Start each printed message with the place of its call
    #[arg(long)]
    pub places: bool,
}

#[derive(Args)]
pub struct Reduce {
    /// The shader, or a reproducer
    pub input: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    /// Write the reproducer to this file, not to standard output
    #[arg(short, long, value_name = "FILE.sir")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub passes: Passes,
}

#[derive(Args, Default, PartialEq)]
pub struct SafetyFlags {
    /// Do not keep indices and loaded texels in range
    #[arg(long)]
    pub no_clamp_indices: bool,
    /// Do not zero workgroup memory
    #[arg(long)]
    pub no_zero_workgroup_memory: bool,
    /// Do not make every loop end
    #[arg(long)]
    pub no_bound_loops: bool,
}

#[derive(Args, Default, PartialEq)]
pub struct HlslFlags {
    /// The constant buffer of the immediates [default: binding 0 of the group after the last]
    #[arg(long, value_name = "GROUP:BINDING")]
    pub immediates: Option<Binding>,
    /// The constant buffer of the workgroup count [default: binding 1 of that group]
    #[arg(long, value_name = "GROUP:BINDING")]
    pub workgroup_count: Option<Binding>,
    /// The constant buffer of the first vertex and instance [default: binding 2 of that group]
    #[arg(long, value_name = "GROUP:BINDING")]
    pub first_indices: Option<Binding>,
}

#[derive(Args, Default, PartialEq)]
pub struct SpirvFlags {
    /// Give vertex entry points a point size of 1.0
    #[arg(long)]
    pub point_size: bool,
    /// Clamp the fragment depth to 0..1
    #[arg(long)]
    pub clamp_frag_depth: bool,
    /// Write the names of functions, values and structs
    #[arg(long)]
    pub debug_names: bool,
    /// Write the file and the line that each instruction came from
    #[arg(long)]
    pub debug_lines: bool,
    /// Write the overrides that --override does not set as specialization constants
    #[arg(long)]
    pub keep_overrides: bool,
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name {
        return Err("expected NAME or NAME=VALUE, with a name of letters, digits and `_`");
    }
    if value.contains(['\n', '\r']) {
        return Err("the value of a macro is one line");
    }
    Ok((name.to_owned(), value.to_owned()))
}

pub fn number(text: &str) -> Result<f64, String> {
    if let Ok(truth) = text.parse::<bool>() {
        return Ok(truth.into());
    }
    let number = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok(),
    };
    number.ok_or_else(|| format!("`{text}` is not a number, true or false"))
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    pair(text).and_then(|(name, value)| Ok((name, number(&value)?)))
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

fn extents(text: &str) -> Result<[u32; 3], &'static str> {
    let given =
        text.split(',').map(|extent| extent.trim().parse().ok()).collect::<Option<Vec<_>>>();
    let given =
        given.filter(|given| given.len() <= 3).ok_or("expected one to three whole numbers")?;
    Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
}

fn validation() -> impl TypedValueParser<Value = Validation> {
    let names = PossibleValuesParser::new(Validation::ALL.iter().map(|when| when.name()));
    names.map(|name| Validation::from_name(&name).unwrap_or_default())
}

#[derive(Clone, Copy, ValueEnum)]
pub enum InputFormat {
    Wgsl,
    #[value(alias = "spv")]
    Spirv,
    /// GLSL, with the stage taken from the extension or from #pragma shader_stage
    Glsl,
    /// A GLSL vertex shader
    Vert,
    /// A GLSL fragment shader
    Frag,
    /// A GLSL compute shader
    Comp,
    #[value(alias = "sir")]
    Ir,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum OutputFormat {
    Wgsl,
    #[value(alias = "spv")]
    Spirv,
    Hlsl,
    #[value(alias = "metal")]
    Msl,
    /// GLSL, with the stage of the output's extension or of the entry point
    Glsl,
    #[value(alias = "sir")]
    Ir,
}
