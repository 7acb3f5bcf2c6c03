//! What the command line accepts.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::ir::Binding;
use crate::pipeline::Validation;

const EXAMPLES: &str = "\
Examples:
  shaderpass run scene.wgsl -p pass_matrix_by_pointer -o out.wgsl
  shaderpass run blur.comp -p 'pass_workgroup_id_as_argument, promote_initializers' --to wgsl
  shaderpass run scene.wgsl -p 'truncate_interstage_variables(locations=[0, 2])' --print-changed
  shaderpass run scene.wgsl --entry paint --override gain=2 -o paint.spv
  shaderpass explain shader_io_spirv";

/// Runs compiler passes on WGSL, SPIR-V and GLSL shaders.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Reads a shader, runs a pipeline on it, and writes the result
    #[command(after_help = EXAMPLES)]
    Run(Box<Run>),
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
    /// A .wgsl, .spv, .vert, .frag, .comp or .sir file, or - for standard input
    pub input: PathBuf,
    /// The passes to run, as in 'a, b(max=3), repeat(c, d)'; may be given several times
    #[arg(short, long)]
    pub pipeline: Vec<String>,
    /// Write the result to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format of the input [default: by its extension]
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<InputFormat>,
    /// The format of the result [default: by its extension, or ir]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<OutputFormat>,
    /// Write only this entry point, and what it uses
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// Replace an override, by its name or its id, with a number, true or false
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = assignment)]
    pub overrides: Vec<(String, f64)>,
    /// When to validate the IR [default: each]
    #[arg(long, value_name = "WHEN", value_parser = validation())]
    pub validate: Option<Validation>,

    /// Show the pipeline, with presets expanded, and the lowering that follows it
    #[arg(long, help_heading = "Debugging")]
    pub print_pipeline: bool,
    /// Show a diff of the IR after each pass that changes it
    #[arg(long, help_heading = "Debugging")]
    pub print_changed: bool,
    /// Show the time and the counters of each pass
    #[arg(long, help_heading = "Debugging")]
    pub timings: bool,
    /// Stop after N passes, to find by bisection the one that does harm
    #[arg(long, value_name = "N", help_heading = "Debugging")]
    pub limit: Option<usize>,
    /// Write a page with each pass, its time, its remarks and its diff
    #[arg(long, value_name = "FILE.html", help_heading = "Debugging")]
    pub report: Option<PathBuf>,
    /// Where to put the reproducer if a pass fails [default: in the temporary folder]
    #[arg(long, value_name = "FILE.sir", help_heading = "Debugging")]
    pub reproducer: Option<PathBuf>,

    #[command(flatten, next_help_heading = "SPIR-V and HLSL output")]
    pub safety: SafetyFlags,
    #[command(flatten, next_help_heading = "SPIR-V output")]
    pub spirv: SpirvFlags,
    #[command(flatten, next_help_heading = "HLSL output")]
    pub hlsl: HlslFlags,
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
    /// Negate the y of the position
    #[arg(long)]
    pub flip_y: bool,
    /// Give vertex entry points a point size of 1.0
    #[arg(long)]
    pub point_size: bool,
    /// Clamp the fragment depth to 0..1
    #[arg(long)]
    pub clamp_frag_depth: bool,
    /// Write the names of functions, values and structs
    #[arg(long)]
    pub debug_names: bool,
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let number = value.parse::<bool>().map(f64::from).or_else(|_| value.parse());
    Ok((name.to_owned(), number.map_err(|_| format!("`{value}` is not a number, true or false"))?))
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
    /// GLSL, with the stage taken from the extension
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
    #[value(alias = "sir")]
    Ir,
}
