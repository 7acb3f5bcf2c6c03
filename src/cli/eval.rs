//! `shaderpass eval`.

use super::arguments::Eval;
use super::messages::Warnings;
use super::{Failure, files, input};
use crate::Module;
use crate::eval::Inputs;
use crate::ir::{Binding, Builtin, Io};

pub fn run(arguments: &Eval) -> Result<(), Failure> {
    let (inputs, name) = (inputs(arguments)?, input::name_of(&arguments.shader));
    let warnings = Warnings::new(arguments.reading.deny_warnings);
    let module =
        input::transformed(&arguments.shader, &arguments.reading, &arguments.pipeline, &warnings)?;
    let entry = match &arguments.entry {
        Some(name) => name.clone(),
        None => only_entry_point(&name, &module)?,
    };
    let outputs = inputs.run(&module, &entry).map_err(Failure::failed)?;
    if outputs.went_out_of_range() {
        warnings.add("an index was out of range, and was clamped");
    }
    warnings.check(&name)?;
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
    let mut inputs = Inputs::new();
    if let Some(seed) = arguments.seed {
        inputs = inputs.seed(seed);
    }
    if let Some(steps) = arguments.steps {
        inputs = inputs.steps(steps);
    }
    if let Some(size) = arguments.subgroup_size {
        inputs = inputs.subgroup_size(size);
    }
    if let Some(extents) = arguments.workgroups {
        inputs = inputs.workgroups(extents);
    }
    for (key, value) in &arguments.overrides {
        inputs = inputs.set_override(key, *value);
    }
    for (at, contents) in &arguments.buffers {
        let at = match at.as_str() {
            "immediates" => None,
            binding => Some(binding.parse::<Binding>().map_err(Failure::usage)?),
        };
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
