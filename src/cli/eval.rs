//! `shaderpass eval`.

use anstyle::AnsiColor;

use super::arguments::Eval;
use super::input::Input;
use super::messages::say;
use super::{Failure, files};
use crate::eval::Inputs;
use crate::ir::{Binding, Builtin, Io};
use crate::pipeline::PipelineBuilder;
use crate::{Module, Pipeline};

pub fn run(arguments: &Eval) -> Result<(), Failure> {
    let steps = arguments.pipeline.iter().fold(Pipeline::builder(), PipelineBuilder::pass);
    let (pipeline, inputs) = (steps.build().map_err(Failure::usage)?, inputs(arguments)?);
    let input = Input::open(&arguments.shader, arguments.from)?;
    let (module, _) = pipeline.transform(input.parse()?).map_err(Failure::failed)?;
    let entry =
        arguments.entry.clone().map_or_else(|| only_entry_point(&input.name, &module), Ok)?;
    let outputs = inputs.run(&module, &entry).map_err(Failure::failed)?;
    if outputs.went_out_of_range() {
        say(AnsiColor::Yellow, "warning", "an index was out of range, and was clamped");
    }
    files::print(outputs.to_string().as_bytes())
}

fn only_entry_point(name: &str, module: &Module) -> Result<String, Failure> {
    let names: Vec<_> =
        module.entry_points().into_iter().map(|it| module.function_name(it)).collect();
    match names[..] {
        [only] => Ok(only.to_owned()),
        [] => {
            Err(Failure::usage(format!("{name} has no entry point; name a function with --entry")))
        }
        _ => Err(Failure::usage(format!(
            "{name} has the entry points `{}`; choose one with --entry",
            names.join("`, `")
        ))),
    }
}

fn numbers(list: &str) -> Result<Vec<f64>, Failure> {
    list.split(',').map(|it| super::arguments::number(it.trim()).map_err(Failure::usage)).collect()
}

fn inputs(arguments: &Eval) -> Result<Inputs, Failure> {
    let mut inputs = arguments.seed.into_iter().fold(Inputs::new(), Inputs::seed);
    inputs = arguments.steps.into_iter().fold(inputs, Inputs::steps);
    inputs = arguments.subgroup_size.into_iter().fold(inputs, Inputs::subgroup_size);
    inputs = arguments.workgroups.into_iter().fold(inputs, Inputs::workgroups);
    inputs = arguments
        .overrides
        .iter()
        .fold(inputs, |inputs, (key, value)| inputs.set_override(key, *value));
    for (at, contents) in &arguments.buffers {
        let at = (at != "immediates")
            .then(|| at.parse::<Binding>())
            .transpose()
            .map_err(Failure::usage)?;
        inputs = match contents.strip_prefix('@') {
            Some(path) => {
                let bytes = files::read(path.as_ref())?;
                crate::limits::check_size(path, bytes.len()).map_err(Failure::failed)?;
                inputs.bytes(at, bytes)
            }
            None => inputs.buffer(at, numbers(contents)?),
        };
    }
    for (which, lanes) in &arguments.inputs {
        let io =
            which.parse().ok().map(Io::location).or(Builtin::from_name(which).map(Io::builtin));
        let io = io.ok_or_else(|| {
            Failure::usage(format!("`{which}` is neither a location nor a builtin"))
        })?;
        inputs = inputs.input(io, numbers(lanes)?);
    }
    Ok(inputs)
}
